"""The commands and files of a page, in order."""

import itertools
from collections.abc import Iterator
from pathlib import PurePosixPath

from symtest import SymtestError
from symtest_transcripts import Given, Page, Typed, ends_open

from ._blocks import Block, Warn, blocks
from ._notation import MarkdownNotation, is_prompt


def entries(page: Page, warn: Warn) -> list[Typed | Given]:
    """Raises SymtestError for a page that is malformed, or has no command."""
    found: list[Typed | Given] = []
    for block in blocks(page, warn):
        found += _commands(block, page) if block.file is None else [_given(block, page)]
    if not any(isinstance(each, Typed) and each.command.strip() for each in found):
        message = "there is no command, as a `$ ` line in a block that is fenced as console"
        raise SymtestError(message, page.place(0))
    return found


def _given(block: Block, page: Page) -> Given:
    path, place = PurePosixPath(block.file or ""), page.place(block.row)
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0] == "~":
        raise SymtestError(f"the file {block.file!r} is not inside the working folder", place)
    return Given(str(path), place, "".join(f"{line}\n" for line in block.lines).encode())


def _commands(block: Block, page: Page) -> Iterator[Typed]:
    lines, first_row = block.lines, block.row + 1
    starts = [index for index, line in enumerate(lines) if is_prompt(line, "$")]
    if not starts or any(map(str.strip, lines[: starts[0]])):
        cure = "start a command with `$ `, or add `skip` to the info string"
        raise SymtestError(
            f"this block does not begin with a command; {cure}", page.place(block.row)
        )
    notation = MarkdownNotation(block.fence)
    for start, end in itertools.pairwise([*starts, len(lines)]):
        typed, below = [lines[start][2:]], start + 1
        # After `\`, `|` or `&&` the next line can only be more of the command.
        while below < end and (is_prompt(lines[below], ">") or ends_open(typed[-1])):
            typed.append(lines[below][2:] if is_prompt(lines[below], ">") else lines[below])
            below += 1
        if ends_open(command := "\n".join(typed).rstrip("\n")):
            raise SymtestError("this command is incomplete", page.place(first_row + start))
        stop = end
        while stop > below and not lines[stop - 1].strip():
            stop -= 1  # Empty lines only set the next command apart.
        output = page.passage(first_row + below, lines[below:stop], block.margin)
        yield Typed(command, page.place(first_row + start), output, notation)

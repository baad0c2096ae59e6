"""The commands of a page, each with the lines below it."""

import itertools
import re

from symtest import SymtestError
from symtest_transcripts import Page, Typed

from ._notation import CramNotation

_PERL = re.compile(r"\A\#!.*perl | ^use\s+(\w+::|[\w.]+.*;) | ^=head", re.MULTILINE | re.VERBOSE)
"""Such as `use Test::More;`, but not the prose `use a second file`."""


def reads_as_cram(page: Page, indent: int) -> bool:
    prompt = " " * indent + "$ "
    has_command = any(line.startswith(prompt) for line in page.lines)
    return has_command and not _PERL.search("\n".join(page.lines))


def commands(page: Page, indent: int) -> list[Typed]:
    """Raises SymtestError for a page that cram could never pass, or that has no command."""
    margin, lines = " " * indent, page.lines
    starts = [index for index, line in enumerate(lines) if line.startswith(f"{margin}$ ")]
    if not starts:
        raise SymtestError(
            f"there is no command, as a line that starts {margin + '$ '!r}", page.place(0)
        )
    for index in range(starts[0]):
        if lines[index].startswith(margin):
            message = "this is indented, so it is output, but no command is above it"
            raise SymtestError(message, page.place(index))
    notation = CramNotation(margin)
    return [
        _command(page, range(start, end), notation)
        for start, end in itertools.pairwise([*starts, len(lines)])
    ]


def _command(page: Page, rows: range, notation: CramNotation) -> Typed:
    margin, lines = notation.margin, page.lines
    more = f"{margin}> "
    below = next((row for row in rows[1:] if not lines[row].startswith(more)), rows.stop)
    indented = [row for row in range(below, rows.stop) if lines[row].startswith(margin)]
    for row in indented:
        if lines[row].startswith(more):
            cure = r"if it is output, write \x3e for the > and end the line with (esc)"
            message = f"this continues a command, but is not directly below one; {cure}"
            raise SymtestError(message, page.place(row))
    text = "\n".join(line[len(more) :] for line in lines[rows.start : below])
    output = page.passage(below, lines[below : indented[-1] + 1] if indented else ())
    return Typed(text, page.place(rows.start), output, notation)


def near_commands(page: Page, indent: int) -> list[int]:
    """The rows that are prose only because their indent is not the configured one."""
    margin, near = " " * indent, re.compile(r"[ \t]+\$ \S")
    rows = enumerate(page.lines)
    return [row for row, line in rows if not line.startswith(margin) and near.match(line)]

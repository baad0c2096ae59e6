"""The commands of a page, each with the lines below it."""

import itertools
import re
from collections.abc import Iterator, Sequence

from symtest import Problem, SymtestError
from symtest_transcripts import Page, Typed, ends_open

from ._notation import CramNotation

_PERL = re.compile(
    r"""
      ^use\s+ ( [A-Z]\w*(::|\b.*;) | v?5\b.*; | (strict|warnings|utf8|lib|feature)\b.*; )
    | ^=head\d
    """,
    re.MULTILINE | re.VERBOSE,
)
"""Such as `use Test::More;`, but not the prose `use a second file;`."""
_PROMPT = re.compile(r"\s+\$\s\S")
"""With any white space, since text that is copied from a web page has no-break spaces."""


def objection(page: Page, indent: int) -> str | None:
    """Why a search does not take it; empty if nobody would think that it should."""
    prompts = [line for line in page.lines if _PROMPT.match(line) or line.startswith("$ ")]
    if not prompts or re.match(r"#!.*perl", page.lines[0]):
        return ""
    if perl := _PERL.search("\n".join(page.lines)):
        return f"{perl[0]!r} reads as Perl"
    if not any(line.startswith(" " * indent + "$ ") for line in prompts):
        return f"none of its commands is indented by {indent} spaces"
    return None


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


def doubts(page: Page, typed: Sequence[Typed], indent: int) -> Iterator[Problem]:
    """What cram takes in silence, although it is hardly meant."""
    for row, line in enumerate(page.lines):
        if not line.startswith(" " * indent) and _PROMPT.match(line):
            cure = f"a command is indented by {indent} spaces"
            yield Problem(f"this is prose, and does not run; {cure}", page.place(row))
    with_cr = (page.place(row) for row, line in enumerate(page.lines) if line.endswith("\r"))
    if place := next(with_cr, None):
        yield Problem("only some lines end in CRLF, so this CR is part of its line", place)
    for each in typed:
        if ends_open(each.command):
            yield Problem("this command is incomplete, so its result may be lost", each.place)

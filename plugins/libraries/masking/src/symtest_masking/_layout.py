"""What a program puts between the characters of a value as it prints it: colours and rows."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from functools import cached_property

Span = tuple[int, int]

BORDERS = "|\u2500-\u257f"
"""For a regex's character class."""
ESCAPES = re.compile(
    r"""
    (?: \x1b | ␛ | \\x1b | \\u001b | \\033 )  # As it is, or as a message spells it.
    (?: \[ [0-?]* [ -/]* [@-~]              # A colour, or a move of the cursor.
      | [()] [0-B]                            # A character set.
    )
    | \x1b\] [^\x07\x1b]* (?: \x07 | \x1b\\ )  # A link or a title.
    | [\x0e\x0f]
    | . \x08                                  # Bold or underlined, as `man` does it.
    """,
    re.VERBOSE,
)
_ROW_END = r"(?: \r | \n | \\r | \\n )"
ROW_BREAKS = re.compile(
    rf"""
    (?<! [ \t{BORDERS}] ) [ \t{BORDERS}]*
    (?: {_ROW_END} [-+]? [ \t{BORDERS}]* )+  # The sign is that of a diff's line.
    """,
    re.VERBOSE,
)
_WORD = re.compile(rf"(?: [^\s\\{BORDERS}]+ | \\(?![rn]) )+", re.VERBOSE)
_WORD_OR_ROW_END = re.compile(rf"(?P<end> \n | \\n ) | {_WORD.pattern}", re.VERBOSE)


class Without:
    """A text without the matches of a pattern, and the way back to it."""

    def __init__(self, pattern: re.Pattern[str], whole: str) -> None:
        self._pattern, self._whole = pattern, whole
        self.text = pattern.sub("", whole)
        self.differs = len(self.text) != len(whole)

    @cached_property
    def _parts(self) -> tuple[list[int], list[int]]:
        """Where each part that is kept starts, and how much was left out before it."""
        starts, shifts = [0], [0]
        for gap in self._pattern.finditer(self._whole):
            shifts.append(shifts[-1] + len(gap[0]))
            starts.append(gap.end() - shifts[-1])
        return [*starts, len(self.text)], shifts

    def parts(self, span: Span) -> Iterator[Span]:
        """Where those characters are in the whole text."""
        (starts, shifts), (start, end) = self._parts, span
        while start < end:
            index = bisect_right(starts, start) - 1
            stop = min(starts[index + 1], end)
            yield start + shifts[index], stop + shifts[index]
            start = stop

    def around(self, span: Span) -> Span:
        """Likewise, with what was left out between them."""
        parts = [*self.parts(span)]
        return parts[0][0], parts[-1][1]


def words(text: str) -> set[str]:
    """Spaces and a table's borders part them."""
    return {*_WORD.findall(text.replace("\\n", "\n"))}


def rows(text: str, wanted: Container[str]) -> Iterator[list[Span]]:
    """For each line, where it has one of those words."""
    row: list[Span] = []
    for found in _WORD_OR_ROW_END.finditer(text):
        if found.lastgroup:
            yield row
            row = []
        elif found[0] in wanted:
            row.append(found.span())
    yield row

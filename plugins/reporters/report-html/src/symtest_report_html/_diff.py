"""A unified diff as a table, with the two sides next to each other."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from markupsafe import Markup

from symtest_explain import common_start, printable, visible

from ._colours import CODE, Run, coloured, runs, uncoloured
from ._tags import more, tag

_MOST_LINES = 1000


def diff_table(diff: str) -> list[Markup]:
    lines = diff.removesuffix("\n").split("\n")
    return [tag("table.diff", _rows(lines[:_MOST_LINES])), more(len(lines[_MOST_LINES:]), "lines")]


def _rows(lines: list[str]) -> Iterator[Markup]:
    numbers = [itertools.count(1), itertools.count(1)]
    kinds = [_kind(lines, index) for index in range(len(lines))]
    for kind, group in itertools.groupby(zip(kinds, lines, strict=True), lambda each: each[0]):
        run = [line for _, line in group]
        if kind == "names":
            yield tag("tr", [tag("th", line[4:], colspan=2) for line in run])
        elif kind == "changed":
            sides = ([line[1:] for line in run if line[0] == mark] for mark in "-+")
            for old, new in itertools.zip_longest(*sides):
                removed = _cells("removed", old, new, numbers[0])
                yield tag("tr", removed, _cells("added", new, old, numbers[1]))
        else:
            for line in run:
                if hunk := re.match(r"@@ -(\d{1,18})\S* \+(\d{1,18})", line):
                    numbers = [itertools.count(int(start)) for start in hunk.groups()]
                yield _unchanged(line, numbers)


def _kind(lines: list[str], index: int) -> str:
    for first in (index, index - 1):
        names = lines[first : first + 3] if first >= 0 else []
        starts = [line[:4] for line in names]
        if starts[:2] == ["--- ", "+++ "] and (first == 0 or starts[2:] == ["@@ -"]):
            return "names"
    return "changed" if lines[index].startswith(("-", "+")) else "other"


def _unchanged(line: str, numbers: list[itertools.count[int]]) -> Markup:
    if not line.startswith(" "):
        return tag("tr", tag("td.faint.hunk", line, colspan=4))
    text = tag("td", coloured(line[1:]))
    return tag("tr.same", [[tag("td.number", next(side)), text] for side in numbers])


def _cells(kind: str, line: str | None, other: str | None, numbers: Iterator[int]) -> list[Markup]:
    if line is None:
        return [tag("td.number.none"), tag("td.none")]
    # Colours that changed are a difference, which must be legible.
    if other is None or _only_words_differ(line, other):
        parts, beside = [*runs(line)], uncoloured(other or "")
    else:
        parts, beside = [Run(line)], other
    text = "".join(part.text for part in parts)
    start, end = _changed_span(text, beside) if other is not None else (0, 0)
    before, changed, after = (
        list(_drawn(parts, *span)) for span in ((0, start), (start, end), (end, len(text)))
    )
    marked = tag("mark", changed) if changed else ""
    return [tag("td.number", next(numbers)), tag(f"td.{kind}", before, marked, after)]


def _only_words_differ(line: str, other: str) -> bool:
    return CODE.findall(line) == CODE.findall(other) and uncoloured(line) != uncoloured(other)


def _changed_span(text: str, other: str) -> tuple[int, int]:
    """Its ends never part the characters of one emoji, or a letter from its accent."""
    start = len(common_start([text, other]))
    end = len(text) - len(common_start([text[start:][::-1], other[start:][::-1]]))
    while 0 < start < len(text) and _may_join(text[start - 1 : start + 1]):
        start -= 1
    while 0 < end < len(text) and _may_join(text[end - 1 : end + 1]):
        end += 1
    return start, end


def _may_join(pair: str) -> bool:
    return not (pair[1].isascii() or pair[1].isalnum())


def _drawn(parts: list[Run], start: int, end: int) -> Iterator[Markup | str]:
    """That span of the line's text."""
    offset, length = 0, sum(len(part.text) for part in parts)
    for part in parts:
        if text := part.text[max(start - offset, 0) : max(end - offset, 0)]:
            ends_line = min(end, offset + len(part.text)) == length
            shown = visible(text) if ends_line else printable(text)
            yield part._replace(text=shown).drawn()
        offset += len(part.text)

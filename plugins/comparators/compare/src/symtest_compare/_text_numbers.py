"""The numbers among the words of a text. Each block of the baseline's lines is a field."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

from symtest import Context
from symtest_numbers import FieldName, Findings, pair_numbers

if TYPE_CHECKING:
    from symtest_deadlines import Regex
    from symtest_numbers.tally import Where

_WORTH_A_SCAN = 1 << 14
"""Characters."""
_TITLE_LENGTH = 50
_MOST_COLUMNS = 16
_WORD = re.compile(r"(?i)\b(?!nan\b|inf\b|infinity\b)[^\W\d_]{2}|^\W*[^\W\d_]\b")


class Blocks:
    """Follows the baseline. A line that `separator` is found in stands apart from both blocks."""

    def __init__(self, separator: Regex | None, context: Context) -> None:
        self.has_separated = False
        self._separator = separator
        self._context = context
        self._count = 0
        self._title = ""
        self._field: FieldName | None = None

    def split(self, lines: list[str]) -> Iterator[tuple[int, FieldName]]:
        """For the next lines: the index at which each field starts, or goes on."""
        bare = [line.rstrip("\r\n") for line in lines]
        headings = set(self._separator.select(bare, self._context)) if self._separator else set()
        if self._field:
            yield 0, self._field
        for index, line in enumerate(bare):
            if line in headings:
                self.has_separated, self._title, self._field = True, line.strip(), None
                yield index, FieldName(f"the heading of block {self._count + 1}")
            elif not line.strip():
                self._field = self._field if self._separator else None
            elif not self._field:
                self._field = self._start(line)
                yield index, self._field

    def _start(self, line: str) -> FieldName:
        """A block answers to the latest line of words that starts one, its own or an earlier."""
        self._count += 1
        if not (self._separator and self._title) and _WORD.search(line):
            self._title = line.strip()
        number, title = f"block {self._count}", " ".join(self._title.split())
        if not title:
            return FieldName(number)
        shown = title if len(title) <= _TITLE_LENGTH else f"{title[:_TITLE_LENGTH]}..."
        return FieldName(f"{number} ({shown})", (self._title, title, number))


class Numbers:
    def __init__(self, findings: Findings, blocks: Blocks) -> None:
        self._findings = findings
        self._blocks = blocks
        self._is_table: dict[FieldName, bool] = {}

    def agree(self, old: list[str], new: list[str], first_line: int) -> bool:
        """Whether the wording is the same. If so, the numbers have been judged."""
        findings = self._findings
        if not findings.tolerant or (old == new and not findings.sees_all):
            return old == new
        texts = "".join(old), "".join(new)
        if not findings.sees_all and len(texts[0]) > _WORTH_A_SCAN:
            from symtest_numbers.clearing import texts_surely_match

            if texts_surely_match(*texts, findings.rule):
                return True
        if not (paired := pair_numbers(*texts)):
            return False
        words, left, right = paired
        line_of = list(accumulate(word.count("\n") for word in words[:-1]))
        fields = [(0, FieldName())]
        if findings.sees_all:
            counted = (
                (line, findings.counted_as(field)) for line, field in self._blocks.split(old)
            )
            fields = [next(run) for _, run in groupby(counted, key=lambda each: each[1])]
        starts = [bisect_left(line_of, line) for line, _ in fields]
        findings.tally.positions_name_fields = False
        for (_, field), start, stop in zip(fields, starts, [*starts[1:], len(left)], strict=False):

            def where(index: int, start: int = start) -> str:
                return f"line {first_line + line_of[start + index]}"

            if start < stop:
                placed = self._placed(where, field, first_line, line_of[start:stop])
                findings.run_of_numbers(left[start:stop], right[start:stop], placed, field)
        return True

    def _placed(self, where: Where, field: FieldName, first_line: int, lines: list[int]) -> Where:
        """A block of short lines is drawn as a table, with a curve for each column."""
        if not self._findings.tally.plots:
            return where
        import numpy as np

        from symtest_numbers.tally import Along

        at = np.array(lines)
        columns = np.arange(len(at)) - np.searchsorted(at, at)
        if not self._is_table.setdefault(field, at[0] < at[-1] and columns.max() < _MOST_COLUMNS):
            return where
        return Along(where, "line", first_line + at, np.minimum(columns, _MOST_COLUMNS))

    def pass_over(self, old: list[str]) -> None:
        """For lines of the baseline that have no partner."""
        if self._findings.sees_all:
            list(self._blocks.split(old))

"""The numbers among the words of a text. Each block of the baseline's lines is a field."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, chain, groupby, repeat, starmap
from typing import TYPE_CHECKING

from symtest import Context
from symtest_numbers import FieldName, Findings, is_number, pair_numbers, split_numbers

if TYPE_CHECKING:
    from symtest_deadlines import Regex
    from symtest_numbers.tally import Where

_WORTH_A_SCAN = 1 << 14
"""Characters."""
_TITLE_LENGTH = 50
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
        self._judge(old, first_line, line_of, left, right)
        return True

    def _judge(
        self, old: list[str], first_line: int, line_of: list[int], left: list[str], right: list[str]
    ) -> None:
        """`line_of` says in which of the baseline's lines each pair of numbers stands."""
        findings = self._findings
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
                placed: Where = where
                if plots := findings.tally.plots:
                    placed = plots.in_lines(where, field.label, first_line, line_of[start:stop])
                findings.run_of_numbers(left[start:stop], right[start:stop], placed, field)

    def pass_over(self, old: list[str], new: list[str], first_line: int) -> None:
        """For lines whose wording differs. A plot still has the baseline's numbers."""
        if self._findings.is_plotting:
            lines = zip(old, chain(new, repeat("")), strict=False)
            partners = list(starmap(_partners, lines))
            line_of = [index for index, pairs in enumerate(partners) for _ in pairs]
            left, right = ([pair[side] for pair in chain(*partners)] for side in (0, 1))
            self._judge(old, first_line, line_of, left, right)
        elif self._findings.sees_all:
            list(self._blocks.split(old))


def _partners(old: str, new: str) -> list[tuple[str, str]]:
    """Each number of a line, with the one that stands in its place; else with NaN."""
    left, right = split_numbers(old)[1], split_numbers(new)[1]
    if len(left) == len(right):
        return list(zip(left, right, strict=True))
    words = old.split(), new.split()
    if len(words[0]) == len(words[1]) and left == list(filter(is_number, words[0])):
        pairs = (pair for pair in zip(*words, strict=True) if is_number(pair[0]))
        return [(one, other if is_number(other) else "nan") for one, other in pairs]
    return [(number, "nan") for number in left]

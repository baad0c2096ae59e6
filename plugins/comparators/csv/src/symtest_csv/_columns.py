"""What the options say about each column."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symtest_numbers import Rule, Tolerance, is_whole

from ._rows import Row


class Names:
    """The cells of the first row, as names of columns."""

    def __init__(self, header: Row) -> None:
        self._width = len(header)
        self._exact: dict[str, list[int]] = {}
        self._loose: dict[str, list[int]] = {}
        for index, cell in enumerate(header):
            self._exact.setdefault(cell, []).append(index)
            self._loose.setdefault(_folded(cell), []).append(index)

    def find(self, name: str) -> list[int]:
        """The columns with this name; else the column with this number."""
        folded = _folded(name)
        if named := self._exact.get(name) or self._loose.get(folded):
            return named
        return [int(folded) - 1] if folded.isdecimal() and 0 < int(folded) <= self._width else []


def _folded(name: str) -> str:
    # R puts quotes around the names in a TSV file.
    return name.strip().strip('"').casefold()


class Rules(NamedTuple):
    """The tolerances of one column."""

    real: Rule
    whole: Rule
    """For two cells that are written as integers. It has no defaults."""

    def under(self, own: Tolerance) -> Rules:
        return Rules(own.over(self.real), own.over(self.whole))

    @property
    def tell_whole_apart(self) -> bool:
        return self.real.rtol != self.whole.rtol

    def needs_whole(self, old: str, new: str) -> bool:
        """Whether these are integers so close that `real` might pass them."""
        if old == new or not (self.tell_whole_apart and is_whole(old) and is_whole(new)):
            return False
        left, right = float(old), float(new)
        return not abs(left - right) > 2 * self.real.rtol * max(abs(left), abs(right))


@dataclass(frozen=True)
class Columns:
    header: Row
    window: slice
    ignored: frozenset[int]
    keys: tuple[int, ...]
    usual: Rules
    rules: Mapping[int, Rules]

    def within(self, width: int) -> range:
        return range(width)[self.window]

    def compared(self, width: int) -> list[int]:
        return [column for column in self.within(width) if column not in self.ignored]

    def rule(self, column: int) -> Rules:
        return self.rules.get(column, self.usual)

    def name(self, column: int) -> str:
        return self.header[column] if column < len(self.header) else ""

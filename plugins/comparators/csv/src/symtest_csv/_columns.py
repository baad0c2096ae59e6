"""What the options say about each column."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from symtest_numbers import Rule

from ._rows import Row


def find(header: Row, name: str) -> list[int]:
    """The columns with this name in the first row; else the column with this number."""
    exact = [index for index, cell in enumerate(header) if cell == name]
    folded = name.strip().casefold()
    loose = [index for index, cell in enumerate(header) if cell.strip().casefold() == folded]
    numbered = [int(folded) - 1] if folded.isdecimal() and 0 < int(folded) <= len(header) else []
    return exact or loose or numbered


@dataclass(frozen=True)
class Columns:
    header: Row
    window: slice
    ignored: frozenset[int]
    keys: tuple[int, ...]
    usual: Rule
    rules: Mapping[int, Rule]

    def within(self, width: int) -> range:
        return range(width)[self.window]

    def compared(self, width: int) -> list[int]:
        return [column for column in self.within(width) if column not in self.ignored]

    def rule(self, column: int) -> Rule:
        return self.rules.get(column, self.usual)

    def name(self, column: int) -> str:
        return self.header[column] if column < len(self.header) else ""

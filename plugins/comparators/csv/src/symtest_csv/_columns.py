"""What the options say about each column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from symtest_numbers import Rules, is_number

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

    def matching(self, pattern: str) -> list[int]:
        """As `find`; else the columns that it matches as a glob."""
        if found := self.find(pattern):
            return found
        if not set(pattern).intersection("*?["):
            return []
        named = self._exact.items()
        glob = pattern.strip()
        return [at for cell, places in named if fnmatchcase(_bare(cell), glob) for at in places]

    def find(self, name: str) -> list[int]:
        """The columns with this name; else the column with this number."""
        folded = _folded(name)
        if named := self._exact.get(name) or self._loose.get(folded):
            return named
        return [int(folded) - 1] if folded.isdecimal() and 0 < int(folded) <= self._width else []


def _bare(name: str) -> str:
    # R puts quotes around the names in a TSV file.
    return name.strip().strip('"')


def _folded(name: str) -> str:
    return _bare(name).casefold()


@dataclass(frozen=True)
class Columns:
    header: Row
    window: slice
    ignored: frozenset[int]
    keys: tuple[int, ...]
    usual: Rules
    rules: Mapping[int, Rules]
    axis: int | None = None
    """The column to interpolate along."""

    def within(self, width: int) -> range:
        return range(width)[self.window]

    def compared(self, width: int) -> list[int]:
        return [column for column in self.within(width) if column not in self.ignored]

    def rule(self, column: int) -> Rules:
        return self.rules.get(column, self.usual)

    def label(self, column: int) -> str:
        return self._names.get(column) or f"column {column + 1}"

    @cached_property
    def _names(self) -> dict[int, str]:
        """Those that tell a column from the others."""
        counts = Counter(names := list(map(_bare, self.header)))
        return {
            column: name
            for column, name in enumerate(names)
            if counts[name] == 1 and not is_number(name)
        }

"""The plain way: pairs of rows, cell by cell. It defines what the fast way must agree with."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from itertools import zip_longest

from symtest_numbers import is_number
from symtest_numbers.tally import Tally, Where
from symtest_numbers.written import add_written

from ._columns import Columns
from ._rows import Dialect, Row, is_empty

_BATCH = 1 << 14
_SWAP_POINT = str.maketrans(",.", ".,")
Numbered = tuple[int, Row]


def position(row: int, column: int) -> str:
    return f"row {row}, column {column + 1}"


def _is_hollow(cells: Row) -> bool:
    """A spreadsheet pads a table with such rows, and pandas writes one for a row of NaN."""
    return bool(cells) and not any(cells)


class Cells:
    def __init__(self, columns: Columns, dialect: Dialect, tally: Tally, *, sees_all: bool) -> None:
        self.columns = columns
        self.tally = tally
        self.sees_all = sees_all
        self.widest = 0
        self.swallowed = ""
        """The first cell that is not compared, differs, and seems to hold whole rows."""
        self.hollow_rows = [0, 0]
        """For each side, the rows of empty cells, such as `,,`, that were passed over."""
        self._dialect = dialect
        self._comma = dialect.decimal == ","
        self._numbers: dict[int, list[tuple[str, str, int]]] = {}
        self._held = 0

    @property
    def may_skip_equal_lines(self) -> bool:
        """Lines are needed for statistics, for a filter, and until one has a cell to compare."""
        return not self.sees_all and bool(self.columns.compared(self.widest))

    def in_order(self, old: Iterable[Numbered], new: Iterable[Numbered], done: int) -> None:
        """`done` rows of each side have been compared already."""
        last = [done, done]
        surplus = False
        for pair in zip_longest(old, new):
            if pair[0] and pair[1]:
                last = [pair[0][0]] * 2
                self.pair(last[0], pair[0][1], pair[1][1])
                continue
            number, cells = pair[side := int(pair[0] is None)]
            # Editors and spreadsheets add empty rows at the end, and those hold no result.
            if not is_empty(cells):
                last[side], surplus = number, True
                self._plot_alone(number, cells, side)
            self.hollow_rows[side] += _is_hollow(cells)
        if surplus:
            self.tally.differ("row count", last[0], last[1], "row_count_mismatch")

    def by_key(self, old: Iterable[Numbered], new: Iterable[Numbered]) -> None:
        """Only rows that still wait for their partner are held."""
        waiting: list[dict[tuple[object, ...], deque[Numbered]]] = [{}, {}]
        for pair in zip_longest(old, new):
            for side, row in enumerate(pair):
                if row is None or is_empty(row[1]):
                    self.hollow_rows[side] += bool(row and _is_hollow(row[1]))
                    continue
                if partners := waiting[1 - side].get(key := self._key(row[1])):
                    first, second = (partners.popleft(), row)[:: 1 if side else -1]
                    self.pair(first[0], first[1], second[1])
                    if not partners:
                        del waiting[1 - side][key]
                else:
                    waiting[side].setdefault(key, deque()).append(row)
        for side, kind in enumerate(("missing_row", "extra_row")):
            for number, cells in (row for rows in waiting[side].values() for row in rows):
                named = ", ".join(cells[key] for key in self.columns.keys if key < len(cells))
                sides = (None, cells) if side else (cells, None)
                self.tally.differ(f"row {number} (key: {named})", sides[0], sides[1], kind)
                if kind == "missing_row":
                    self._plot_alone(number, cells, side)

    def _plot_alone(self, row: int, cells: Row, side: int) -> None:
        """A row that the other side lacks is still a part of its own side's curves."""
        if self.tally.plots:
            for column in self.columns.compared(len(cells)):
                old, new = ("", cells[column]) if side else (cells[column], "")
                self.cell(row, column, old, new)

    def _key(self, cells: Row) -> tuple[object, ...]:
        return tuple(
            self._identity(cells[key]) if key < len(cells) else None for key in self.columns.keys
        )

    def pointed(self, cell: str) -> str:
        """With a point as its decimal mark."""
        return cell.translate(_SWAP_POINT) if self._comma else cell

    def _identity(self, cell: str) -> object:
        word = self.pointed(cell)
        try:
            return Decimal(word) if is_number(word) and "n" not in word.lower() else cell
        except InvalidOperation:
            return cell

    def pair(self, row: int, old: Row, new: Row) -> None:
        self.widest = max(self.widest, len(old), len(new))
        if old == new and not self.sees_all:
            self.tally.sees_all = self.tally.sees_all and row == 1
            return
        counts = [len(self.columns.within(len(side) or 1)) for side in (old, new)]
        if counts[0] != counts[1]:
            self.tally.differ(f"row {row}", counts[0], counts[1], "column_count_mismatch")
        if is_empty(old) != is_empty(new):
            if self.tally.room:
                self.tally.notes.append(f"row {row} is empty on one side only")
            if counts[0] != counts[1]:
                return
        old, new = old or [""], new or [""]
        compared = self.columns.compared(width := min(len(old), len(new)))
        for column in compared:
            self.cell(row, column, old[column], new[column])
        if len(compared) < width and not self.swallowed and "\n" in "".join(old):
            for column in sorted(set(range(width)).difference(compared)):
                if old[column] != new[column] and self._holds_rows(old[column], width):
                    self.swallowed = position(row, column)
                    break

    def _holds_rows(self, cell: str, width: int) -> bool:
        breaks = cell.count("\n")
        return breaks > 0 and cell.count(self._dialect.delimiter) >= breaks * (width - 1)

    def cell(self, row: int, column: int, old: str, new: str) -> None:
        left, right = (
            (old.translate(_SWAP_POINT), new.translate(_SWAP_POINT)) if self._comma else (old, new)
        )
        if self.tally.plots and is_number(left) != is_number(right):
            left, right = (side if is_number(side) else "nan" for side in (left, right))
        if is_number(left) and is_number(right):
            self._numbers.setdefault(column, []).append((left, right, row))
            self._held += 1
            if self._held >= _BATCH:
                self.flush()
        elif old != new:
            if self.tally.room and (hint := _hint(old, new, self._dialect)):
                self.tally.notes.append(hint)
            self.tally.differ(
                position(row, column),
                old[:300],
                new[:300],
                "cell_mismatch",
                self.columns.label(column),
            )

    def flush(self) -> None:
        for column in list(self._numbers):
            old, new, rows = zip(*self._numbers.pop(column), strict=True)
            self.words(column, old, new, rows)
        self._held = 0

    def words(
        self, column: int, old: Sequence[str], new: Sequence[str], rows: Sequence[int]
    ) -> None:
        """Judge numbers by their spelling."""
        rules, label = self.columns.rule(column), self.columns.label(column)
        add_written(
            self.tally,
            old,
            new,
            rules,
            self.where(column, rows),
            kind="cell_mismatch",
            label=label,
        )

    def passes_over(self, column: int) -> bool:
        return self.tally.passes_over(self.columns.label(column), self.where(column, ()))

    def where(self, column: int, rows: Sequence[int]) -> Where:
        leads = column == (self.columns.axis or 0)
        return self.tally.along(lambda n: position(rows[n], column), "row", rows, leads=leads)


def _hint(old: str, new: str, dialect: Dialect) -> str:
    if old.split() == new.split():
        return "some cells differ only in white space"
    if not dialect.quote and '"' in (old[:1], new[:1]):
        return "between tabs a quote is plain text; see the option 'quotechar'"
    if old.casefold() == new.casefold():
        return "some cells differ only in letter case"
    if all(is_number(cell.replace(",", ".")) for cell in (old, new)):
        return "some cells look like numbers with another decimal mark; see the option 'decimal'"
    return ""

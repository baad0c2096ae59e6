"""The fast way: blocks of lines that can be read as columns of one type."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symtest_numbers import is_number
from symtest_numbers.tally import is_too_fine, picked

from ._cells import Cells
from ._numpy_table import NumpyTable
from ._rows import Dialect
from ._tables import Floats, Table

# Below this tolerance, the digits that a float drops from a long integer could matter.
_ROUNDING = 1e-12


class Block(NamedTuple):
    """Lines that are one row each. Each pair has the baseline's side first."""

    row_numbers: Sequence[int]
    texts: tuple[str, str]
    lines: tuple[list[str], list[str]]

    def without_equal_lines(self) -> Block:
        differs = list(map(operator.ne, *self.lines))
        if all(differs):
            return self
        old, new = (list(compress(side, differs)) for side in self.lines)
        row_numbers = list(compress(self.row_numbers, differs))
        return Block(row_numbers, ("".join(old), "".join(new)), (old, new))


@functools.cache
def fastest_reader() -> type[Table]:
    try:
        from ._arrow_table import ArrowTable
    except ImportError:
        return NumpyTable
    return ArrowTable


def compare_block(whole: Block, dialect: Dialect, cells: Cells) -> bool:
    """False, with nothing judged, if the block is not regular."""
    block = whole.without_equal_lines() if cells.may_skip_equal_lines else whole
    last_row = next(dialect.rows(block.lines[0][-1:]), None)
    if not last_row:
        return False
    looks_numeric = [is_number(cell.replace(dialect.decimal, ".")) for cell in last_row]
    for numeric in (looks_numeric, [False] * len(last_row)):
        if tables := _read(block, numeric, dialect):
            break
    else:
        return False

    if block is not whole:
        cells.tally.sees_all = False
    cells.widest = max(cells.widest, len(last_row))
    old, new = tables
    as_written = functools.cache(lambda: _read(block, [False] * len(last_row), dialect))
    for column in cells.columns.compared(len(last_row)):
        if cells.passes_over(column):
            continue
        if numeric[column]:
            _compare_numbers(block, tables, as_written, column, cells)
        elif cells.sees_all or not old.has_same_texts(new, column):
            texts = old.texts(column), new.texts(column)
            for row, left, right in zip(block.row_numbers, *texts, strict=True):
                cells.cell(row, column, left, right)
        elif looks_numeric[column]:
            cells.tally.sees_all = False
    return True


def _read(block: Block, numeric: list[bool], dialect: Dialect) -> tuple[Table, Table] | None:
    reader = fastest_reader()
    tables = []
    for text, lines in zip(block.texts, block.lines, strict=True):
        table = reader.read(text, lines, numeric, dialect)
        if table is None or len(table) != len(lines):
            return None
        tables.append(table)
    return tables[0], tables[1]


def _compare_numbers(
    block: Block,
    tables: tuple[Table, Table],
    as_written: Callable[[], tuple[Table, Table] | None],
    column: int,
    cells: Cells,
) -> None:
    """Numbers whose spelling may change the verdict are judged from their text."""
    old, new = (table.numbers(column) for table in tables)
    rules = cells.columns.rule(column)
    every_digit_counts = rules.real.rtol < _ROUNDING or cells.tally.analyse
    larger = np.fmax(np.abs(old), np.abs(new))
    doubtful = larger >= (2.0**53 if every_digit_counts else np.inf)
    doubtful |= is_too_fine(old, new, rules.real)
    if cells.tally.wants_all or rules.tell_whole_apart:
        doubtful |= _may_be_unequal_integers(old, new, larger)
    if cells.tally.plots:  # Whole numbers have another tolerance to draw, even if they are equal.
        doubtful |= (old == np.rint(old)) & (new == np.rint(new))
    if (candidates := np.flatnonzero(doubtful)).size:
        written = as_written()
        assert written, "what was read as numbers can be read as text"
        left, right = (table.texts(column) for table in written)
        unequal = [n for n in candidates.tolist() if left[n] != right[n] or cells.tally.plots]
        doubtful[:] = False
        doubtful[unequal] = True
        words = ([cells.pointed(side[index]) for index in unequal] for side in (left, right))
        cells.words(column, next(words), next(words), [block.row_numbers[n] for n in unequal])
    sure = np.flatnonzero(~doubtful)
    if len(sure) < len(old):
        old, new = old[sure], new[sure]
    cells.tally.add(
        old,
        new,
        rules.real,
        picked(cells.where(column, block.row_numbers), sure),
        kind="cell_mismatch",
        label=cells.columns.label(column),
    )


def _may_be_unequal_integers(old: Floats, new: Floats, larger: Floats) -> NDArray[np.bool_]:
    may_differ = (old != new) | (larger >= 2.0**53)
    return np.asarray(may_differ & (old == np.rint(old)) & (new == np.rint(new)))

"""`interpolate`: the result's rows are read at the baseline's values of one column."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from symtest import SymtestError
from symtest_numbers import is_number, to_float
from symtest_numbers.axis import Axis, Uncovered

from ._cells import Cells, Numbered
from ._rows import is_empty
from ._tables import Floats


def compare_interpolated(
    baseline: Iterable[Numbered], actual: Iterable[Numbered], along: int, cells: Cells
) -> None:
    """Both tables are held whole."""
    old, new = ([row for row in side if not is_empty(row[1])] for side in (baseline, actual))
    if old and new and _numbers(old[0][1][along : along + 1], cells) is None:
        cells.pair(old[0][0], old.pop(0)[1], new.pop(0)[1])
    width = len(old[0][1]) if old else along + 1
    if ragged := next((number for number, row in old if len(row) != width or width <= along), None):
        raise SymtestError(f"interpolate: row {ragged} of the baseline has another number of cells")
    if odd := next((row for row in new if len(row[1]) != width), None):
        cells.tally.differ(f"row {odd[0]}", width, len(odd[1]), "column_count_mismatch")
        return
    name = cells.columns.label(along)
    points = ([_number(row[along], cells) for _, row in side] for side in (old, new))
    try:
        axis = Axis.between(name, *points)
    except Uncovered as uncovered:
        cells.tally.differ(name, uncovered.expected, uncovered.actual, "structure")
        return
    cells.widest = width
    compared = [column for column in cells.columns.compared(width) if column != along]
    if not compared:
        raise SymtestError(f"interpolate: there is no column to compare besides {name!r}")
    rows = [number for number, _ in old]
    if cells.tally.plots:
        for number, row in old:
            cells.cell(number, along, row[along], row[along])
    for column in compared:
        left, right = ([row[column] for _, row in side] for side in (old, new))
        _compare_column(column, rows, left, right, axis, cells)


def _compare_column(
    column: int, rows: list[int], old: list[str], new: list[str], axis: Axis, cells: Cells
) -> None:
    """A column that holds text keeps its value from the last point before."""
    left, right = _numbers(old, cells), _numbers(new, cells)
    if left is None or right is None:
        for row, cell, at in zip(rows, old, axis.lower.tolist(), strict=True):
            cells.cell(row, column, cell, new[at])
        return
    cells.tally.add(
        left,
        axis.blend(right),
        cells.columns.rule(column).real,
        cells.where(column, rows),
        kind="cell_mismatch",
        label=cells.columns.label(column),
    )


def _numbers(words: Sequence[str], cells: Cells) -> Floats | None:
    pointed = list(map(cells.pointed, words))
    return np.array(list(map(to_float, pointed))) if all(map(is_number, pointed)) else None


def _number(word: str, cells: Cells) -> float:
    return to_float(pointed) if is_number(pointed := cells.pointed(word)) else np.nan

"""The fast way: blocks of lines that pyarrow can read as columns of one type."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow import csv as arrow_csv

from symtest_numbers import is_number

from ._cells import Cells, position
from ._rows import Dialect

# Below this tolerance, the digits that a float drops from a long integer could matter.
_ROUNDING = 1e-12


def compare_block(
    first: int,
    sides: tuple[str, str],
    rows: tuple[list[str], list[str]],
    dialect: Dialect,
    cells: Cells,
) -> bool:
    """False, with nothing judged, if the block is not regular."""
    sample = next(dialect.rows(rows[0][-1:]))
    # pyarrow drops a leading byte order mark, and takes `nan(...)` for a number.
    if any(text.startswith("\ufeff") or ("(" in text and "nan(" in text.lower()) for text in sides):
        return False
    numeric = [is_number(cell.replace(dialect.decimal, ".")) for cell in sample]
    for types in (numeric, [False] * len(sample)):
        try:
            old, new = (_read(text, types, dialect) for text in sides)
        except pa.ArrowException:
            continue
        if old.num_rows == new.num_rows == len(rows[0]):
            break
    else:
        return False
    cells.widest = max(cells.widest, len(sample))
    for column in cells.columns.compared(len(sample)):
        pair = old.column(column), new.column(column)
        doubtful = (
            _numbers(first, column, _floats(pair[0]), _floats(pair[1]), cells)
            if types[column]
            else None
        )
        if doubtful is None:
            _texts(first, column, *pair, cells, counted=numeric[column])
        else:
            for index in doubtful:
                left, right = dialect.rows(side[index] for side in rows)
                cells.cell(first + index, column, left[column], right[column])
    return True


def _read(text: str, numeric: list[bool], dialect: Dialect) -> Any:
    data = text.encode()
    types = {
        str(index): pa.float64() if number else pa.string() for index, number in enumerate(numeric)
    }
    return arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(
            column_names=list(types), use_threads=False, block_size=len(data) + 1
        ),
        arrow_csv.ParseOptions(delimiter=dialect.delimiter, quote_char=dialect.quote),
        arrow_csv.ConvertOptions(
            column_types=types, null_values=[], decimal_point=dialect.decimal, check_utf8=False
        ),
    )


def _floats(column: Any) -> Any:
    # `to_numpy` would import pandas if it is installed.
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return np.frombuffer(array.buffers()[1], float, len(array), array.offset * 8)


def _numbers(first: int, column: int, old: Any, new: Any, cells: Cells) -> list[int]:
    """Returns the rows whose numbers a float may not have held."""
    rule = cells.columns.rule(column)
    doubtful = np.fmax(np.abs(old), np.abs(new)) >= (2.0**53 if rule.rtol < _ROUNDING else np.inf)
    sure = np.flatnonzero(~doubtful)
    cells.tally.add(
        old[sure],
        new[sure],
        rule,
        lambda n: position(first + int(sure[n]), column),
        kind="cell_mismatch",
        label=cells.columns.name(column),
    )
    return np.flatnonzero(doubtful).tolist()


def _texts(first: int, column: int, old: Any, new: Any, cells: Cells, *, counted: bool) -> None:
    if old.equals(new) and not cells.sees_all:
        cells.tally.sees_all = cells.tally.sees_all and not counted
        return
    for row, (left, right) in enumerate(zip(old.to_pylist(), new.to_pylist(), strict=True), first):
        cells.cell(row, column, left, right)

"""Pairing the rows of two tables: in order, or by the values of some columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from symtest import SymtestError, unknown
from symtest_fields import Box, Field
from symtest_numbers.tally import Tally

Fields = dict[str, Field]


def in_order(old: Fields, new: Fields, tally: Tally) -> tuple[Fields, Fields]:
    """Tables of two lengths differ once, and not in every column."""
    counts = _count(old), _count(new)
    if counts[0] == counts[1]:
        return old, new
    tally.differ("row count", *counts, "row_count_mismatch")
    shared = range(min(counts))
    return _taken(old, shared), _taken(new, shared)


def by_key(old: Fields, new: Fields, keys: Sequence[str], tally: Tally) -> tuple[Fields, Fields]:
    """Rows that share a key pair in file order. The keys, and one column at a time, are held."""
    names = [part.strip() for key in keys for part in ([key] if key in old else key.split(","))]
    for name in names:
        if name not in old or old[name].rows is None:
            raise SymtestError(f"key_columns: {unknown('column', name, old)}")
    if not all(name in new for name in names):
        return in_order(old, new, tally)  # The missing column is the difference.
    columns = [(_whole(old[name]), _whole(new[name])) for name in names]
    codes = np.zeros(_count(old) + _count(new), np.int64)
    for pair in columns:
        codes = _combined(codes, _codes(*pair))
    sides = np.split(codes, [_count(old)])
    sides = np.split(_combined(codes, np.concatenate(list(map(_turns, sides)))), [_count(old)])
    _, left, right = np.intersect1d(sides[0], sides[1], assume_unique=True, return_indices=True)
    for side, (paired, kind) in enumerate(((left, "missing_row"), (right, "extra_row"))):
        alone = np.setdiff1d(np.arange(len(sides[side])), paired, assume_unique=True)
        for row in (listed := alone[: tally.room].tolist()):
            key = [
                old[name].plain(pair[side][row]) for name, pair in zip(names, columns, strict=True)
            ]
            position = f"row {row + 1} (key: {', '.join(map(str, key))})"
            tally.differ(position, None if side else key, key if side else None, kind)
        tally.count_unlisted(len(alone) - len(listed))
    order = np.argsort(left)
    return _taken(old, left[order]), _taken(new, right[order])


def _count(table: Fields) -> int:
    return next((len(field.rows) for field in table.values() if field.rows is not None), 0)


def _whole(field: Field) -> Any:
    return field.read_whole() if field.shape[0] else np.empty(0, field.data.dtype)


def _codes(old: Any, new: Any) -> Any:
    """A small number for each value of both sides, the same for equal ones."""
    is_plain = not any(np.ma.isMaskedArray(side) or side.dtype.hasobject for side in (old, new))
    if is_plain and old.dtype == new.dtype:
        return np.unique(np.concatenate([old, new]), return_inverse=True)[1]
    known: dict[object, int] = {}
    values = (each for side in (old, new) for each in side.tolist())
    keys = (repr(each.tolist()) if isinstance(each, np.ndarray) else each for each in values)
    return np.array(
        [known.setdefault(key if key == key else "NaN", len(known)) for key in keys], int
    )


def _combined(first: Any, second: Any) -> Any:
    return np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]


def _turns(codes: Any) -> Any:
    """For each row, how many before it have its code."""
    order = np.argsort(codes, kind="stable")
    turns = np.empty_like(order)
    turns[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return turns


def _taken(table: Fields, rows: Any) -> Fields:
    numbers = range(1, len(rows) + 1) if isinstance(rows, range) else rows + 1
    return {
        name: field
        if field.rows is None
        else replace(field, data=_Rows(field, rows), rows=numbers, threads="none")
        for name, field in table.items()
    }


class _Rows:
    """Some rows of a column: a range from its start, or an array of indexes."""

    def __init__(self, column: Field, rows: Any) -> None:
        self.shape, self.dtype = (len(rows),), column.data.dtype
        self._column = column
        self._rows = rows
        self._values: Any = None

    def __getitem__(self, box: Box) -> Any:
        if isinstance(self._rows, range):
            return self._column.data[box]
        values = _whole(self._column) if self._values is None else self._values
        self._values = values if box[0].stop < len(self._rows) else None
        return values[self._rows[box]]

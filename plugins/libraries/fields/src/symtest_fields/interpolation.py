"""`interpolate`: the result's fields are read at the baseline's values of one of them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from symtest import SymtestError
from symtest_numbers.axis import Axis, Uncovered
from symtest_numbers.tally import Tally

from ._field import Box, Field


class Interpolation:
    def __init__(self, old: Field, new: Field, member: str, tally: Tally) -> None:
        """`old` and `new` hold the points. If the result's do not do, that goes into `tally`."""
        self.label = old.label(member)
        points = [_points(field, member) for field in (old, new)]
        if points[0] is None:
            raise SymtestError(f"interpolate: {self.label!r} is not one row of numbers")
        self._names = {name for name, size in zip(old.axes, old.shape, strict=False) if size > 1}
        self._lengths = [0 if each is None else len(each) for each in points]
        self._axis = None
        try:
            self._axis = Axis.between(self.label, points[0], [] if points[1] is None else points[1])
        except Uncovered as uncovered:
            tally.differ(self.label, uncovered.expected, uncovered.actual, "structure")

    def moved(self, old: Field, new: Field) -> Field | None:
        """`new` at the baseline's points, if it follows them. None if it cannot be had there."""
        for along, lengths in enumerate(zip(old.shape, new.shape, strict=False)):
            is_named_so = not (self._names and old.axes) or old.axes[along] in self._names
            if list(lengths) == self._lengths and is_named_so and not old.is_exact:
                if self._axis is None:
                    return None
                return replace(new, data=_Moved(new.data, self._axis, along), chunks=None)
        return new


def _points(field: Field, member: str) -> Any:
    """None unless it is a row or a column of numbers or times."""
    if sum(length > 1 for length in field.shape) > 1 or not field.shape or 0 in field.shape:
        return None
    values = np.asanyarray(field.read_whole())
    if member:
        if member not in (values.dtype.names or ()):
            return None
        values = values[member]
    if values.dtype.kind not in "fiumM":
        return None
    if values.dtype.kind != "f":
        values = values.astype(np.int64)
    return (
        values.astype(float).filled(np.nan).ravel() if np.ma.is_masked(values) else np.ravel(values)
    )


class _Moved:
    def __init__(self, data: Any, axis: Axis, along: int) -> None:
        self.dtype = data.dtype
        self.shape = (*data.shape[:along], len(axis.lower), *data.shape[along + 1 :])
        self._data = data
        self._axis = axis
        self._along = along

    def __getitem__(self, box: Box) -> Any:
        along = self._along
        lower, weights = (each[box[along]] for each in self._axis)
        needed = slice(int(lower[0]), min(int(lower[-1]) + 2, self._data.shape[along]))
        values = np.asanyarray(self._data[(*box[:along], needed, *box[along + 1 :])])
        moved = _at(values.swapaxes(0, along), Axis(lower - needed.start, weights))
        return moved.swapaxes(0, along)


def _at(values: Any, axis: Axis) -> Any:
    """Whole numbers and text keep their value from the last point before."""
    moved = values[axis.lower]
    for name in values.dtype.names or ():
        moved[name] = _at(values[name], axis)
    if values.dtype.kind not in "fc":
        return moved
    moved = axis.blend(np.ma.getdata(values)).astype(values.dtype)
    if np.ma.is_masked(values):
        return np.ma.MaskedArray(moved, axis.blend(np.ma.getmaskarray(values).astype(float)) > 0)
    return moved

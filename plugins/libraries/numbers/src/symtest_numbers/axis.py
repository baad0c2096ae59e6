"""`interpolate`: where the baseline's points lie among the result's."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from symtest import SymtestError

from ._errors import Array

_ROUNDING = 1e-9
"""Of the range: a sum of time steps may end just short of the last time."""


class Uncovered(Exception):
    """The result has no value at some of the baseline's points. That is a difference."""

    def __init__(self, expected: str, actual: str) -> None:
        self.expected, self.actual = expected, actual


class Axis(NamedTuple):
    """One entry for each of the baseline's points."""

    lower: Array
    """The index of the result's last point at or before it."""
    weights: Array
    """How far it is on the way to the next; 0 if it is that very point."""

    @classmethod
    def between(cls, name: str, baseline: ArrayLike, actual: ArrayLike) -> Axis:
        """Raises SymtestError if the baseline's points do not rise, and Uncovered."""
        old, new = np.asarray(baseline), np.asarray(actual)
        if old.dtype.kind == new.dtype.kind == "i" and old.size:
            old, new = old - old[0], new - old[0]  # Nanoseconds since 1970 do not fit a double.
        old, new = old.astype(float), new.astype(float)
        if trouble := _not_rising(old):
            raise SymtestError(f"interpolate: in the baseline, {name!r} has {trouble}")
        if trouble := _not_rising(new):
            raise Uncovered("rising values", trouble)
        slack = _ROUNDING * (old[-1] - old[0])
        if new[0] > old[0] + slack or new[-1] < old[-1] - slack:
            spans = (np.asarray(side)[[0, -1]].tolist() for side in (baseline, actual))
            raise Uncovered(*(f"values from {first} to {last}" for first, last in spans))
        old = np.clip(old, new[0], new[-1])
        lower = np.searchsorted(new, old, "right") - 1
        steps = np.append(np.diff(new), 1.0)
        return cls(lower, (old - new[lower]) / steps[lower])

    def blend(self, values: Array) -> Array:
        """Numbers whose first axis follows the result's points, at the baseline's points."""
        lower = values[self.lower]
        upper = values[np.minimum(self.lower + 1, len(values) - 1)]
        weights = self.weights.reshape(-1, *[1] * (values.ndim - 1))
        with np.errstate(all="ignore"):
            between = lower + weights * (upper * 1.0 - lower)
        return np.where((weights == 0) | (lower == upper), lower, between)


def _not_rising(points: Array) -> str:
    if not points.size:
        return "no values"
    if not (finite := np.isfinite(points)).all():
        return f"no finite number as its value {int(finite.argmin()) + 1}"
    if not (rises := np.diff(points) > 0).all():
        return f"no rise at its value {int(rises.argmin()) + 2}"
    return ""

"""A curve of any length in little memory. Thinning keeps whatever a plot must not hide."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from symtest_explain import Curve

from ._errors import Array, ratio

KEPT_WHOLE = 1000
"""A curve of up to so many points is not thinned."""
_MOST_STRETCHES = 400
_MOST_HELD = 16_000


class Points(NamedTuple):
    at: Array
    expected: Array
    actual: Array
    error: Array
    allowed: Array
    differs: Array

    def only(self, chosen: Array) -> Points:
        return Points(*(column[chosen] for column in self))

    def in_order(self) -> Points:
        is_sorted = (self.at[1:] >= self.at[:-1]).all()
        return self if is_sorted else self.only(np.argsort(self.at, kind="stable"))

    def thinned(self, width: int) -> Points:
        """Both ends, and from each stretch of `width` the points that tell most."""
        starts = np.flatnonzero(np.diff(self.at // width)) + 1
        ranks = self._ranks()
        kept = {0, len(self.at) - 1}
        for start, stop in pairwise([0, *starts.tolist(), len(self.at)]):
            kept.update(start + int(rank[start:stop].argmax()) for rank in ranks)
        return self.only(np.array(sorted(kept)))

    def _ranks(self) -> list[Array]:
        """Each is highest at one point to keep: an extreme, the worst, or one of a kind."""
        ranks = [self.expected, -self.expected, self.actual, -self.actual, self.error]
        if np.isfinite(self.expected).all() and np.isfinite(self.actual).all():
            return [*ranks, self._excess()] if self.differs.any() else ranks
        ranks = [np.where(np.isfinite(rank), rank, -np.inf) for rank in ranks]
        kinds = 4 * _kind(self.expected) + _kind(self.actual)
        present = np.flatnonzero(np.bincount(kinds))
        return [*ranks, self._excess(), *(kinds == kind for kind in present)]

    def _excess(self) -> Array:
        counts = self.differs & np.isfinite(self.expected) & np.isfinite(self.actual)
        return np.where(counts, ratio(self.error, self.allowed), -1)

    @property
    def severity(self) -> tuple[float, float]:
        worst = self.only(self.differs) if self.differs.any() else self
        return float(ratio(worst.error, worst.allowed).max()), float(worst.error.max())


def _kind(values: Array) -> Array:
    return np.asarray(np.isnan(values) + 2 * (values == np.inf) + 3 * (values == -np.inf))


class Sketch:
    """Takes points in any order. A stretch is a power of two wide, so it can be thinned again."""

    def __init__(self, name: str, axis: str) -> None:
        self.name = name
        self.count = 0
        self._axis = axis
        self._parts: list[Points] = []
        self._held = 0
        self._span = np.inf, -np.inf

    def add(self, points: Points) -> None:
        points = points.in_order()
        self.count += len(points.at)
        self._span = min(self._span[0], points.at[0]), max(self._span[1], points.at[-1])
        if len(points.at) > KEPT_WHOLE:
            points = points.thinned(self._width)
        self._parts.append(points)
        self._held += len(points.at)
        if self._held > _MOST_HELD:
            self._parts = [self.points()]
            self._held = len(self._parts[0].at)

    @property
    def _width(self) -> int:
        return 1 << int((self._span[1] - self._span[0]) // _MOST_STRETCHES).bit_length()

    def points(self) -> Points:
        points = Points(*map(np.concatenate, zip(*self._parts, strict=True))).in_order()
        return points.thinned(self._width) if self.count > KEPT_WHOLE else points

    def curve(self, leader: Sketch | None) -> Curve:
        """Drawn against the baseline's values of `leader`, if those rise all the way."""
        points = self.points()
        x = leader._values_at(points.at) if leader and leader is not self else []
        return {
            "name": self.name,
            "axis": self._axis,
            "at": points.at.tolist(),
            "x_name": leader.name if leader and x else "",
            "x": x,
            "expected": points.expected.tolist(),
            "actual": points.actual.tolist(),
            "error": rounded(points.error),
            "allowed": rounded(points.allowed),
            "differs": points.differs.tolist(),
            "count": self.count,
        }

    def _values_at(self, at: Array) -> list[float]:
        own = self.points()
        rises = np.isfinite(own.expected).all() and (np.diff(own.expected) > 0).all()
        if not (rises and own.at[0] <= at[0] and at[-1] <= own.at[-1]):
            return []
        return list(np.interp(at, own.at, own.expected).tolist())


def rounded(values: Array) -> list[float]:
    """Four digits of an error are enough, and take a third of the room."""
    return [float(f"{value:.4g}") if value else 0 for value in values.tolist()]

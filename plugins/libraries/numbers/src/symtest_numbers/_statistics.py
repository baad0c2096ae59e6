"""The errors of a whole comparison, as reports give them."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from symtest_explain import ErrorStatistics

from ._errors import Array, Errors, ratio
from ._places import Where


class _Largest(NamedTuple):
    error: float = -1.0
    position: str | None = None

    def unless(self, other: _Largest) -> _Largest:
        """The larger; of two equal ones, this."""
        return other if other.error > self.error else self


class Statistics:
    def __init__(self) -> None:
        self._sum = self._sum_of_squares = 0.0
        self._absolute = self._relative = _Largest()

    def add(self, errors: Errors, counted: Array, where: Where) -> None:
        def largest(values: Array) -> _Largest:
            index = int(values.argmax())
            return _Largest(float(values[index]), where(int(counted[index])))

        distance = errors.distance[counted]
        self._sum += float(distance.sum())
        self._sum_of_squares += float(np.square(distance).sum())
        self._absolute = self._absolute.unless(largest(distance))
        self._relative = self._relative.unless(largest(ratio(distance, errors.baseline[counted])))

    def merge(self, other: Statistics) -> None:
        self._sum += other._sum
        self._sum_of_squares += other._sum_of_squares
        self._absolute = self._absolute.unless(other._absolute)
        self._relative = self._relative.unless(other._relative)

    def report(self, compared: int, mismatched: int, *, with_means: bool) -> ErrorStatistics:
        statistics: ErrorStatistics = {
            "total_numeric_cells": compared,
            "mismatched_cells": mismatched,
            "max_abs_error": max(self._absolute.error, 0.0),
            "max_abs_error_at": self._absolute.position,
            "max_rel_error": max(self._relative.error, 0.0),
            "max_rel_error_at": self._relative.position,
        }
        if with_means:
            statistics["mean_abs_error"] = self._sum / (compared or 1)
            statistics["rms_abs_error"] = math.sqrt(self._sum_of_squares / (compared or 1))
        return statistics

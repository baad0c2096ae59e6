"""Naming the place of a pair. Only the few pairs that are reported are asked about."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._errors import Array

Where = Callable[[int], str]
"""The position of the pair at an index."""


@dataclass(frozen=True)
class Grid:
    """A `Where` for a box within an array, whose elements come in C order."""

    name: Callable[[tuple[int, ...]], str]
    shape: tuple[int, ...]
    origin: tuple[int, ...]
    skipped: int = 0
    whole: tuple[range, ...] = ()
    """All that is compared of the array, if that is more than this box."""
    axes: tuple[str, ...] = ()
    """Their names, if they have any."""

    def __call__(self, index: int) -> str:
        return self.name(tuple(map(int, self.indexes(index))))

    def indexes(self, flat: Any) -> list[Array]:
        """For each axis of the whole array."""
        if not self.shape:
            return []
        within = np.unravel_index(flat + self.skipped, self.shape)
        return [np.asarray(each + start) for each, start in zip(within, self.origin, strict=True)]

    def line(self, through: tuple[int, ...], axis: int, count: int) -> tuple[Array, Array]:
        """Which of `count` pairs lie on a line along an axis, and their indexes on that axis."""
        start = [index - first for index, first in zip(through, self.origin, strict=True)]
        start[axis] = 0
        if not all(index in range(size) for index, size in zip(start, self.shape, strict=True)):
            return np.empty(0, int), np.empty(0, int)
        first = int(np.ravel_multi_index(start, self.shape)) - self.skipped
        stride = math.prod(self.shape[axis + 1 :])
        stop = min(math.ceil((count - first) / stride), self.shape[axis])
        steps = np.arange(max(math.ceil(-first / stride), 0), stop)
        return first + stride * steps, self.origin[axis] + steps


@dataclass(frozen=True)
class Along:
    """A `Where` that also knows where on its curve each pair lies."""

    name: Where
    axis: str
    at: Array
    columns: Array | None = None
    """For a field that is a table of its own: the column of each pair, from 0."""
    leads: bool = False
    """It is a table's first column, against which the others may be drawn."""

    def __call__(self, index: int) -> str:
        return self.name(index)

    def part(self, name: Where, chosen: Array | slice) -> Along:
        columns = None if self.columns is None else self.columns[chosen]
        return replace(self, name=name, at=self.at[chosen], columns=columns)


def shifted(where: Where, offset: int) -> Where:
    if isinstance(where, Grid):
        return replace(where, skipped=where.skipped + offset)

    def name(index: int) -> str:
        return where(offset + index)

    return where.part(name, slice(offset, None)) if isinstance(where, Along) else name


def picked(where: Where, indexes: Array) -> Where:
    def name(index: int) -> str:
        return where(int(indexes[index]))

    return where.part(name, indexes) if isinstance(where, Along) else name

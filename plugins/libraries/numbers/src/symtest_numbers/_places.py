"""Naming the place of a pair. Only the few pairs that are reported are asked about."""

from __future__ import annotations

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

    def __call__(self, index: int) -> str:
        return self.name(tuple(map(int, self.indexes(index))))

    def indexes(self, flat: Any) -> list[Array]:
        """For each axis of the whole array."""
        if not self.shape:
            return []
        within = np.unravel_index(flat + self.skipped, self.shape)
        return [np.asarray(each + start) for each, start in zip(within, self.origin, strict=True)]


def shifted(where: Where, offset: int) -> Where:
    if isinstance(where, Grid):
        return replace(where, skipped=where.skipped + offset)
    return lambda index: where(offset + index)


def picked(where: Where, indexes: Array) -> Where:
    return lambda index: where(int(indexes[index]))

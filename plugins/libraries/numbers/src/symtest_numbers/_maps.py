"""Where an array of several axes differs, as a picture of bounded size."""

from __future__ import annotations

import math
import sys

import numpy as np

from symtest_explain import Map, MapAxis

from ._curves import rounded
from ._errors import Array
from ._places import Grid

_MOST_CELLS = 160
"""On each side."""


def axis_name(grid: Grid, axis: int) -> str:
    if len(grid.axes) == len(grid.shape):
        return f"{grid.axes[axis]} index"
    return "index" if len(grid.shape) == 1 else f"axis {axis}"


def extent(grid: Grid) -> tuple[range, ...]:
    boxed = zip(grid.origin, grid.shape, strict=True)
    return grid.whole or tuple(range(start, start + size) for start, size in boxed)


class Heat:
    """Shows the two longest axes. Each cell holds the worst of the pairs that it covers."""

    def __init__(self, grid: Grid) -> None:
        whole = extent(grid)
        by_length = sorted(range(len(whole)), key=lambda axis: len(whole[axis]))
        self.shown = sorted(by_length[-2:])
        self._folded = [axis_name(grid, n) for n in sorted(by_length[:-2]) if len(whole[n]) > 1]
        self._axes: list[MapAxis] = [
            {
                "name": axis_name(grid, axis),
                "first": whole[axis][0],
                "last": whole[axis][-1],
                "step": math.ceil(len(whole[axis]) / _MOST_CELLS),
            }
            for axis in self.shown
        ]
        self._shape = [(each["last"] - each["first"]) // each["step"] + 1 for each in self._axes]
        self._errors, self._excesses = np.zeros((2, math.prod(self._shape)))

    def add(self, indexes: list[Array], errors: Array, excesses: Array) -> None:
        down, across = (
            (indexes[axis] - each["first"]) // each["step"]
            for axis, each in zip(self.shown, self._axes, strict=True)
        )
        cells = down * self._shape[1] + across
        np.maximum.at(self._errors, cells, np.maximum(errors, sys.float_info.min))
        np.maximum.at(self._excesses, cells, excesses)

    def map(self) -> Map:
        has_tolerance = np.array_equal(np.isinf(self._excesses), np.isinf(self._errors))
        cells = self._excesses if has_tolerance else self._errors
        return {
            "down": self._axes[0],
            "across": self._axes[1],
            "folded": self._folded,
            "measure": "error / tolerance" if has_tolerance else "error",
            "cells": [rounded(row) for row in cells.reshape(self._shape)],
        }

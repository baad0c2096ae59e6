"""An array that lies in a file just as numpy would hold it."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ._field import Box

_RUN = 512
"""Fewer elements than this are not worth a read of their own."""


@dataclass(frozen=True)
class RawArray:
    path: Path
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    is_fortran: bool = False

    @property
    def end(self) -> int:
        """The offset just behind it."""
        return self.offset + math.prod(self.shape) * self.dtype.itemsize

    @property
    def chunks(self) -> tuple[int, ...]:
        """The smallest box that is worth reading."""
        sizes, wanted = [], _RUN
        for length in self._as_stored(self.shape)[::-1]:
            sizes.append(size := max(min(length, wanted), 1))
            wanted = math.ceil(wanted / size)
        return self._as_stored(tuple(sizes[::-1]))

    def _as_stored(self, by_axis: tuple[Any, ...]) -> tuple[Any, ...]:
        return by_axis[::-1] if self.is_fortran else by_axis

    def __getitem__(self, box: Box) -> Any:
        shape, box = self._as_stored(self.shape), self._as_stored(box if self.shape else ())
        values = np.empty([cut.stop - cut.start for cut in box], self.dtype)
        # From the last axis that is cut on, the box is one run of bytes.
        last = max(
            (axis for axis in range(len(box)) if values.shape[axis] < shape[axis]), default=0
        )
        strides = [math.prod(shape[axis + 1 :]) * self.dtype.itemsize for axis in range(len(box))]
        first = self.offset + sum(cut.start * step for cut, step in zip(box, strides, strict=True))
        steps = (
            range(0, values.shape[axis] * strides[axis], strides[axis]) for axis in range(last)
        )
        runs = values.reshape(math.prod(values.shape[:last]), -1).view(np.uint8)
        with open(self.path, "rb", 0) as file:
            for run, offsets in zip(runs, itertools.product(*steps), strict=True):
                file.seek(first + sum(offsets))
                if file.readinto(run.data) < len(run):
                    raise OSError(f"{self.path.name} is truncated")
        return values.T if self.is_fortran else values

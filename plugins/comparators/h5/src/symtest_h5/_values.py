"""The values of two datasets of one shape and type, within the range that was asked for."""

from __future__ import annotations

import itertools
import math
from functools import partial
from typing import Any

from symtest import Context, SymtestError
from symtest_fields import Field
from symtest_fields.elements import Elements
from symtest_fields.interpolation import Interpolation
from symtest_numbers.tally import Tally

from ._direct import direct_reader
from ._paths import H5Policy
from ._plain import Plain
from ._reading import Dataset

_LARGE = 2**19
"""Bytes. For a smaller dataset, no shortcut is worth finding."""


class Values:
    def __init__(
        self,
        policy: H5Policy,
        window: tuple[slice, slice],
        tally: Tally,
        context: Context,
        file_size: int,
    ) -> None:
        self.plain = Plain()
        self._policy = policy
        self._window = window
        self._tally = tally
        self._context = context
        self._file_size = file_size or 1
        self._elements = Elements(policy, tally)
        self._interpolation: Interpolation | None = None
        self._bytes_done = self._inside = self._outside = self._scalars = 0
        self._missed = ""

    def interpolate(self, path: str, member: str, old: Dataset, new: Dataset) -> None:
        """From now on, at the baseline's values of this dataset, or of this member of it."""
        self._interpolation = Interpolation(
            self._field(path, old), self._field(path, new), member, self._tally
        )
        self._elements = Elements(self._policy, self._tally, [self._interpolation.label])

    def require_some(self) -> None:
        if self._outside and not self._inside:
            raise SymtestError("the range leaves no value to compare")
        if self._outside and self._inside == self._scalars:
            self._context.warn("the range lies outside every array, so only scalars were compared")
        elif self._missed:
            self._context.warn(
                f"the range lies outside {self._missed}, so none of its values was compared;"
                " give it a check of its own, and `ignore` it here"
            )

    def shape_of(self, path: str, old: Dataset, new: Dataset) -> Any:
        """That of the result, once it is interpolated."""
        if not (self._interpolation and old.shape and new.shape):
            return new.shape
        moved = self._interpolation.moved(self._field(path, old), self._field(path, new))
        return moved.shape if moved else old.shape

    def compare(self, path: str, old: Dataset, new: Dataset) -> None:
        shape, size = old.dataset.shape, old.dataset.size
        cuts = itertools.chain(self._window, itertools.repeat(slice(None)))
        axes = [range(length)[cut] for length, cut in zip(shape, cuts, strict=False)]
        count = math.prod(map(len, axes))
        self._inside += count
        self._outside += size - count
        self._scalars += not shape
        if not count:
            self._missed = self._missed or (path if size else "")
        is_large = count * old.dtype.itemsize > _LARGE
        if is_large and old.is_unwritten and new.is_unwritten and not self._policy.has_norm:
            axes = [axis[:1] for axis in axes]  # Every element is the fill value.
        left, right = (
            self._field(path, each, is_whole=is_large and count == size) for each in (old, new)
        )
        moved = self._interpolation.moved(left, right) if self._interpolation else right
        if moved:
            stored = old.dataset.id.get_storage_size()
            self._elements.compare(left, moved, axes, lambda n: self._advance(n * stored // size))

    def _field(self, path: str, dataset: Dataset, *, is_whole: bool = False) -> Field:
        """`is_whole` if all of it will be read, and it is large."""
        direct = direct_reader(dataset) if is_whole else None
        plain = partial(self.plain.value, holder=dataset.owner)
        chunks = dataset.dataset.chunks
        return Field(
            path,
            direct or dataset,
            chunks=chunks,
            threads="many" if direct else "none",
            plain=plain,
        )

    def _advance(self, count: int) -> None:
        self._bytes_done += count
        self._context.progress(self._bytes_done / self._file_size)

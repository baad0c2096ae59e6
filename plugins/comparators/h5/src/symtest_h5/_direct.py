"""Reading numbers without HDF5, which lets only one thread work at a time."""

from __future__ import annotations

import itertools
import math
from typing import Any

import deflate
import numpy as np
from h5py import h5d, h5z  # type: ignore[import-untyped]

from symtest_fields import Box
from symtest_fields.elements import is_quantity
from symtest_fields.raw import RawArray

from ._files import path_of
from ._filters import filters_of
from ._reading import UNREADABLE, Dataset

_SMALLEST_CHUNK = 2**13
"""Bytes. HDF5 goes through smaller ones faster than Python does."""


def direct_reader(source: Dataset) -> RawArray | _Deflated | None:
    """For plain numbers that lie in one run, or in chunks with the usual compression."""
    dataset = source.dataset
    if not is_quantity(source.dtype) or not source.needs_no_conversion:
        return None
    if dataset.external or dataset.file.mode != "r":  # This process may have unwritten changes.
        return None
    if dataset.id.get_create_plist().get_layout() == h5d.CONTIGUOUS:
        if dataset.id.get_storage_size() != dataset.nbytes:
            return None
        return RawArray(path_of(dataset), dataset.id.get_offset(), dataset.shape, source.dtype)
    filters = list(filters_of(dataset))
    if filters not in ([h5z.FILTER_DEFLATE], [h5z.FILTER_SHUFFLE, h5z.FILTER_DEFLATE]):
        return None
    is_worthwhile = math.prod(dataset.chunks) * source.dtype.itemsize >= _SMALLEST_CHUNK
    return _Deflated(source, is_shuffled=len(filters) > 1) if is_worthwhile else None


class _Deflated:
    def __init__(self, source: Dataset, *, is_shuffled: bool) -> None:
        self.shape, self.dtype = source.shape, source.dtype
        self._source = source
        self._chunks: tuple[int, ...] = source.dataset.chunks
        self._is_shuffled = is_shuffled

    def __getitem__(self, box: Box) -> Any:
        try:
            return self._read(box)
        except (*UNREADABLE, deflate.DeflateError):
            # A chunk is unwritten, unfiltered or damaged. HDF5 knows which.
            return self._source[box]

    def _read(self, box: Box) -> Any:
        values = np.empty([cut.stop - cut.start for cut in box], self.dtype)
        starts = (
            range(cut.start - cut.start % size, cut.stop, size)
            for cut, size in zip(box, self._chunks, strict=True)
        )
        for corner in itertools.product(*starts):
            inner, outer = [], []
            for cut, start, size in zip(box, corner, self._chunks, strict=True):
                first, stop = max(cut.start, start), min(cut.stop, start + size)
                inner.append(slice(first - start, stop - start))
                outer.append(slice(first - cut.start, stop - cut.start))
            values[tuple(outer)] = self._chunk(corner)[tuple(inner)]
        return values

    def _chunk(self, corner: tuple[int, ...]) -> Any:
        skipped_filters, packed = self._source.dataset.id.read_direct_chunk(corner)
        if skipped_filters:
            raise ValueError("the chunk is not filtered")
        size = math.prod(self._chunks) * self.dtype.itemsize
        data = np.frombuffer(deflate.zlib_decompress(packed, size), np.uint8)
        if self._is_shuffled:
            data = np.stack(list(data.reshape(self.dtype.itemsize, -1)), axis=1)
        return data.view(self.dtype).reshape(self._chunks)

"""Reading the elements of one dataset."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from h5py import h5s  # type: ignore[import-untyped]

from ._files import CannotJudge, path_of
from ._filters import filters_of, require_filters
from ._types import element_type, retype_rows

UNREADABLE = (OSError, KeyError, ValueError, TypeError, RuntimeError)


class Dataset:
    def __init__(self, owner: Any, stand_in: Any = None) -> None:
        self.owner = owner
        """The dataset in the file that is compared."""
        self.dataset = owner if stand_in is None else stand_in
        self.dtype, self._memory = element_type(owner.id.get_type())
        self.shape: Any = self.dataset.shape

    @property
    def needs_no_conversion(self) -> bool:
        return bool(self.dataset.id.get_type() == self._memory)

    @property
    def is_unwritten(self) -> bool:
        return self.dataset is self.owner and not self.dataset.id.get_storage_size()

    def __getitem__(self, block: tuple[slice, ...]) -> Any:
        try:
            return self._read(block)
        except UNREADABLE:
            require_filters(self.dataset)  # It may load one, so a second try is worthwhile.
        try:
            return self._read(block)
        except (KeyError, TypeError) as error:
            raise CannotJudge(f"h5py cannot read its type: {error}") from None
        except UNREADABLE as error:
            filters = "".join(f", through {name}" for name in filters_of(self.dataset).values())
            raise OSError(
                f"cannot read it in {path_of(self.owner).name}{filters}: {error}"
            ) from None

    def _read(self, block: tuple[slice, ...]) -> Any:
        shape = tuple(cut.stop - cut.start for cut in block)
        # Zeros, since HDF5 leaves the array as it is where a dataset has no fill value.
        values = np.zeros(math.prod(shape), self.dtype)
        space = self.dataset.id.get_space()
        if block:
            space.select_hyperslab(tuple(cut.start for cut in block), shape)
        self.dataset.id.read(h5s.create_simple(shape), space, values, self._memory)
        retype_rows(values, self.dtype)
        return values.reshape(shape + values.shape[1:])

"""Results that no sound tolerance would pass."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np

_BLOCK_BYTES = 2**24


def double_numbers(path: Path) -> None:
    """Change the datasets in place. Values that are kept in other files are left alone."""

    def visit(_name: str, item: Any) -> None:
        if not isinstance(item, h5py.Dataset) or not item.size or item.external or item.is_virtual:
            return
        rows = max(_BLOCK_BYTES * len(item) // item.nbytes, 1) if item.shape else 0
        for block in (slice(n, n + rows) for n in range(0, len(item), rows)) if rows else [...]:
            if _double(values := np.asarray(item[block])):
                item[block] = values

    with h5py.File(path, "r+") as file, np.errstate(over="ignore"):
        file.visititems(visit)


def _double(values: Any) -> bool:
    if values.dtype.names:
        return bool(sum(_double(values[name]) for name in values.dtype.names))
    if is_numeric := values.dtype.kind in "iufc" and not h5py.check_enum_dtype(values.dtype):
        values *= 2
    return is_numeric

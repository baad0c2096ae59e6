"""Element types and single values, in a form that is equal exactly when they mean the same."""

from __future__ import annotations

from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np


def describe(dtype: Any, *, any_string: bool = False) -> str:
    """Leaves out byte order and padding."""
    if dtype.names:
        fields = (
            f"{name!r}: {describe(dtype[name], any_string=any_string)}" for name in dtype.names
        )
        return f"{{{', '.join(fields)}}}"
    if dtype.subdtype:
        return f"{describe(dtype.base)}{list(dtype.shape)}"
    if string := h5py.check_string_dtype(dtype):
        return "string" if any_string or string.length is None else f"string of {string.length}"
    if (ragged := h5py.check_vlen_dtype(dtype)) is not None:
        return f"list of {describe(ragged)}"
    if labels := h5py.check_enum_dtype(dtype):
        return f"{dtype.name} enum {sorted(labels.items())}"
    if reference := h5py.check_ref_dtype(dtype):
        return str(reference.__name__)
    return str(dtype.name)


def canonical(value: Any, file: Any) -> Any:
    """Plain data. A reference becomes what it points to, and NaN equals NaN."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [canonical(item, file) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, h5py.Reference):
        return _target(value, file)
    if isinstance(value, h5py.Empty):
        return None
    if isinstance(value, complex):
        return [canonical(value.real, file), canonical(value.imag, file)]
    return "NaN" if value != value else value


def _target(reference: Any, file: Any) -> Any:
    if not reference:
        return None
    name = f"reference to {file[reference].name}"
    if not isinstance(reference, h5py.RegionReference):
        return name
    return f"{name}, region {h5py.h5r.get_region(reference, file.id).encode().hex()}"

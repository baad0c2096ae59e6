"""Element types: what each is called, and how to read it."""

from __future__ import annotations

import functools
import io
from typing import Any, NamedTuple

import h5py  # type: ignore[import-untyped]
import numpy as np
from h5py import h5t

from symtest_fields.elements import is_quantity

from ._files import CannotJudge, text

_OWN_NAME = "symtest"
"""The key in a dtype's metadata for what numpy cannot tell apart: bit fields and opaque tags."""


class ElementType(NamedTuple):
    dtype: Any
    memory: Any
    """The HDF5 type that fills an array of that dtype."""


def element_type(stored: Any) -> ElementType:
    try:
        dtype = stored.dtype
    except (TypeError, ValueError) as error:
        raise CannotJudge(f"h5py cannot read its type: {error}") from None
    if isinstance(stored, h5t.TypeBitfieldID):
        return ElementType(_named(dtype, f"bitfield{8 * dtype.itemsize}"), stored)
    if isinstance(stored, h5t.TypeOpaqueID):
        # HDF5 converts an opaque type only to one with the same tag.
        if dtype.kind == "V" and (tag := stored.get_tag()):
            dtype = _named(dtype, f"{dtype.name} tagged {text(tag)!r}")
        return ElementType(dtype, stored)
    if isinstance(stored, h5t.TypeArrayID):
        base, shape = element_type(stored.get_super()), stored.get_array_dims()
        return ElementType(np.dtype((base.dtype, shape)), h5t.array_create(base.memory, shape))
    if isinstance(stored, h5t.TypeVlenID):
        dtype = h5py.vlen_dtype(element_type(stored.get_super()).dtype)
    elif isinstance(stored, h5t.TypeCompoundID) and dtype.names:
        return _compound(stored, dtype)
    return ElementType(dtype, h5t.py_create(dtype))


def _named(dtype: Any, name: str) -> Any:
    return np.dtype(dtype.str, metadata={_OWN_NAME: name})


def _compound(stored: Any, usual: Any) -> ElementType:
    members = [stored.get_member_type(index) for index in range(len(usual.names))]
    fields = list(map(element_type, members))
    layout: Any = {"names": usual.names, "formats": [field.dtype for field in fields]}
    # Where it can, it keeps the file's layout, which HDF5 reads with no conversion.
    if [field.dtype.itemsize for field in fields] == [member.get_size() for member in members]:
        offsets = list(map(stored.get_member_offset, range(len(members))))
        layout |= {"offsets": offsets, "itemsize": stored.get_size()}
    dtype = np.dtype(layout)
    memory = h5t.create(h5t.COMPOUND, dtype.itemsize)
    for index, (name, field) in enumerate(zip(usual.names, fields, strict=True)):
        memory.insert(stored.get_member_name(index), dtype.fields[name][1], field.memory)
    return ElementType(dtype, memory)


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
    return str((dtype.metadata or {}).get(_OWN_NAME, dtype.name))


def retype_rows(values: Any, dtype: Any) -> None:
    """Gives ragged rows their own type, in place. h5py returns rows of numbers as plain ones in the
    machine's byte order, without swapping their bytes."""
    dtype = dtype.base
    if not dtype.hasobject:
        return
    for name in dtype.names or ():
        retype_rows(values[name], dtype[name])
    inner = h5py.check_vlen_dtype(dtype)
    if not isinstance(inner, np.dtype) or (is_quantity(inner) and inner.isnative):
        return
    for index, row in np.ndenumerate(values):
        if inner.hasobject:
            retype_rows(row, inner)
        elif inner.kind in "fciu":
            values[index] = row.view(inner) if _rows_come_unswapped() else row.astype(inner)


@functools.cache
def _rows_come_unswapped() -> bool:
    foreign = np.dtype("i2").newbyteorder()
    with h5py.File(io.BytesIO(), "w") as file:
        rows = file.create_dataset("rows", (1,), h5py.vlen_dtype(foreign))
        rows[0] = np.array([1, 1], foreign)
        return bool(rows[0][0] != 1)

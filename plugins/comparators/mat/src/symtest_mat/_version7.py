"""MAT files of version 7.3: HDF5, with the axes reversed and each class in an attribute."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np

from symtest import SymtestError
from symtest_fields import Box, Field

from ._values import cell_name, check_depth, container, member_name, sparse, text

_MAX_VALUES = 1_000_000
"""References can name one value many times over."""
_CLASSES = {"double": "f8", "single": "f4", "logical": "?", "canonical empty": "f8"}


def fields(path: Path, resources: ExitStack) -> Iterator[Field]:
    file = resources.enter_context(h5py.File(path.absolute(), "r", locking=False))
    # What lies under #refs# is reached through the cells and structs that refer to it.
    variables = (_value(name, _member(file, name), 0) for name in file if name != "#refs#")
    for count, field in enumerate(field for variable in variables for field in variable):
        if count > _MAX_VALUES:
            raise SymtestError(f"it holds over {_MAX_VALUES:,} values in cells and structs")
        yield field


def _member(group: Any, name: str) -> Any:
    if not isinstance(group.get(name, getlink=True), h5py.HardLink):
        raise SymtestError(f"{name!r} is a link; compare it with type h5")
    return group[name]


def _class(node: Any) -> str:
    name = node.attrs.get("MATLAB_class", "")
    return name.decode() if isinstance(name, bytes) else str(name)


def _value(name: str, node: Any, depth: int) -> Iterator[Field]:
    check_depth(depth)
    kind = _class(node)
    if isinstance(node, h5py.Group):
        yield from (
            _sparse(name, node) if "MATLAB_sparse" in node.attrs else _struct(name, node, depth)
        )
    elif node.external or node.is_virtual:
        raise SymtestError(f"{name!r} is kept in another file; compare it with type h5")
    elif node.attrs.get("MATLAB_empty"):
        yield _empty(name, kind, tuple(map(int, node[()].ravel())))
    elif h5py.check_ref_dtype(node.dtype):
        yield container(name, kind or "cell", node.shape[::-1])
        for index, reference in enumerate(node[()].ravel()):
            yield from _value(cell_name(name, index), node.file[reference], depth + 1)
    elif kind == "char":
        codes = np.atleast_2d(node[()]).T
        rows = codes.reshape(len(codes), -1)
        encoding = "utf-32-le" if codes.itemsize == 4 else "utf-16-le"
        dtype = "<u4" if codes.itemsize == 4 else "<u2"
        yield text(
            name, [row.astype(dtype).tobytes().decode(encoding, "surrogatepass") for row in rows]
        )
    else:
        is_number = kind in _CLASSES or kind.startswith(("int", "uint")) or not kind
        chunks = node.chunks[::-1] if node.chunks else _slab(node.shape)
        data = _Transposed(node, is_logical=kind == "logical")
        yield Field(name, data, chunks=chunks, is_fortran=True, type="" if is_number else kind)


def _slab(stored: tuple[int, ...]) -> tuple[int, ...]:
    """A box that is contiguous in the file."""
    return (min(stored[-1], 4096), *[1] * (len(stored) - 1)) if stored else ()


def _empty(name: str, kind: str, shape: tuple[int, ...]) -> Field:
    """Such a dataset holds the shape, in place of values."""
    if kind == "char":
        return text(name, [])
    if 0 in shape and (kind in _CLASSES or kind.startswith(("int", "uint"))):
        return Field(name, np.empty(shape, _CLASSES.get(kind, kind)))
    return container(name, kind, shape)


def _struct(name: str, group: Any, depth: int) -> Iterator[Field]:
    members = {member: _member(group, member) for member in group}
    # In an array of structs, each member is a dataset of references, and has no class.
    arrays = [
        node
        for node in members.values()
        if isinstance(node, h5py.Dataset) and h5py.check_ref_dtype(node.dtype) and not _class(node)
    ]
    is_array = bool(arrays) and len(arrays) == len(members)
    yield container(name, _class(group) or "struct", arrays[0].shape[::-1] if is_array else (1, 1))
    for member, node in members.items():
        items = [node.file[each] for each in node[()].ravel()] if is_array else [node]
        for index, item in enumerate(items):
            yield from _value(member_name(name, member, index, len(items)), item, depth + 1)


def _sparse(name: str, group: Any) -> Iterator[Field]:
    starts = group["jc"][()].ravel()
    values, rows = (
        group[part][()].ravel() if part in group else np.empty(0) for part in ("data", "ir")
    )
    shape = int(group.attrs["MATLAB_sparse"]), len(starts) - 1
    return sparse(
        name, shape, _numbers(values) if values.dtype.names else values.astype(float), rows, starts
    )


def _numbers(values: Any) -> Any:
    if values.dtype.names != ("real", "imag"):
        return values
    joined = np.empty(values.shape, np.promote_types(values.dtype["real"], np.complex64))
    joined.real, joined.imag = values["real"], values["imag"]
    return joined


class _Transposed:
    def __init__(self, dataset: Any, *, is_logical: bool) -> None:
        self.shape = dataset.shape[::-1]
        self.dtype = np.dtype(bool) if is_logical else _numbers(np.empty(0, dataset.dtype)).dtype
        self._dataset = dataset

    def __getitem__(self, box: Box) -> Any:
        values = self._dataset[box[::-1] if self.shape else ...]
        return _numbers(values).astype(self.dtype, copy=False).T

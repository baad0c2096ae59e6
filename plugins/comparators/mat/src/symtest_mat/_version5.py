"""MAT files up to version 7, which scipy reads whole."""

from __future__ import annotations

import struct
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io  # type: ignore[import-untyped]
import scipy.sparse  # type: ignore[import-untyped]

from symtest import SymtestError
from symtest_comparing import refuse_bomb
from symtest_fields import Field

from ._values import cell_name, check_depth, container, member_name, sparse, text

_COMPRESSED = 15
_STEP = 2**14
_FREE = ("__header__", "__version__", "__globals__")


def fields(path: Path, header: bytes) -> Iterator[Field]:
    if header[126:] in (b"IM", b"MI"):
        _check_sizes(path, "<" if header[126:] == b"IM" else ">")
    # MATLAB stores doubles in the narrowest type that holds them. Asked for their class, scipy
    # drops imaginary parts. So it takes both readings.
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", "Duplicate variable|Unreadable variable")
        stored = scipy.io.loadmat(file)
        typed = scipy.io.loadmat(file, mat_dtype=True)
    for name, value in stored.items():
        if name not in _FREE:
            yield from _value(name, value, typed[name], 0)


def _check_sizes(path: Path, order: str) -> None:
    """scipy would unpack a variable of any size."""
    size, unpacked = path.stat().st_size, 0
    with open(path, "rb") as file:
        file.seek(128)
        while tag := file.read(8):
            kind, length = struct.unpack(f"{order}II", tag.ljust(8, b"\xff"))
            if (end := file.tell() + length) > size:
                raise SymtestError("it is truncated")
            inflater = zlib.decompressobj()
            while kind == _COMPRESSED and (part := file.read(min(_STEP, end - file.tell()))):
                refuse_bomb(file.tell(), unpacked := unpacked + len(inflater.decompress(part)))
            file.seek(end)


def _value(name: str, stored: Any, typed: Any, depth: int) -> Iterator[Field]:
    check_depth(depth)
    if scipy.sparse.issparse(stored):
        matrix = stored.tocsc()
        matrix.sort_indices()
        values = matrix.data if matrix.dtype.kind in "cb" else matrix.data.astype(float)
        yield from sparse(name, matrix.shape, values, matrix.indices, matrix.indptr)
    elif not isinstance(stored, np.ndarray):
        yield text(name, [repr(stored)])
    elif stored.dtype.names:
        yield container(name, getattr(stored, "classname", "struct"), stored.shape)
        for index, records in enumerate(_items(stored, typed)):
            for member in stored.dtype.names:
                inner = member_name(name, member, index, stored.size)
                yield from _value(inner, records[0][member], records[1][member], depth + 1)
    elif stored.dtype.kind == "O":
        yield container(name, "cell", stored.shape)
        for index, (item, typed_item) in enumerate(_items(stored, typed)):
            yield from _value(cell_name(name, index), item, typed_item, depth + 1)
    elif stored.dtype.kind == "U":
        yield text(name, stored.ravel().tolist())
    elif stored.dtype.kind == "c":
        yield Field(name, stored.astype(np.promote_types(typed.dtype, np.complex64), copy=False))
    else:
        yield Field(name, np.asarray(typed))


def _items(stored: Any, typed: Any) -> Iterator[tuple[Any, Any]]:
    return zip(np.asarray(stored).ravel("F"), np.asarray(typed).ravel("F"), strict=True)

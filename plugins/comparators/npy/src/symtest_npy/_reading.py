"""A .npy file is a header and the bytes of one array. A .npz file is a zip archive of those."""

from __future__ import annotations

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from symtest import SymtestError
from symtest_comparing import refuse_bomb
from symtest_fields import Field
from symtest_fields.raw import RawArray

_LARGEST_HEADER = 2**20
_PICKLE = "a pickle, which could run any code and is never loaded"


def fields(path: Path, resources: ExitStack) -> Iterator[Field]:
    with open(path, "rb") as file:
        start = file.read(2)
        if start == b"PK":
            yield from _members(path, resources)
            return
        if start[:1] == b"\x80":
            raise SymtestError(f"it is {_PICKLE}")
        # A program may save several arrays to one open file.
        file.seek(0)
        size, count = path.stat().st_size, 0
        while not count or file.tell() < size:
            name = "array" if not count else f"array#{count + 1}"
            yield _field(name, file, path, size)
            count += 1


def _members(path: Path, resources: ExitStack) -> Iterator[Field]:
    """They are unpacked into one file, which also checks them against their checksums."""
    copy = Path(resources.enter_context(tempfile.TemporaryDirectory()), "members")
    with zipfile.ZipFile(path) as archive, open(copy, "w+b") as file:
        refuse_bomb(path.stat().st_size, sum(each.file_size for each in archive.infolist()))
        for member in archive.infolist():
            start = file.seek(0, 2)
            with archive.open(member) as source:
                shutil.copyfileobj(source, file, 2**20)
            end = file.tell()
            file.seek(start)
            name = member.filename.removesuffix(".npy")
            if name == member.filename:
                data = RawArray(copy, start, (end - start,), np.dtype("u1"))
                yield Field(name, data, is_exact=True)
            else:
                yield _field(name, file, copy, end)


def _field(name: str, file: IO[bytes], path: Path, end: int) -> Field:
    """The array that starts where `file` stands. It then stands behind it."""
    major, _ = npy_format.read_magic(file)
    # Version 3 is version 2 with the names of members in UTF-8.
    read = npy_format.read_array_header_1_0 if major == 1 else npy_format.read_array_header_2_0
    shape, is_fortran, dtype = read(file, max_header_size=_LARGEST_HEADER)
    if dtype.hasobject:
        raise SymtestError(f"{name!r} is {_PICKLE}")
    if min(shape, default=0) < 0:
        raise SymtestError(f"{name!r} has the shape {shape}")
    data = RawArray(path, file.tell(), shape, dtype, is_fortran)
    if data.end > end:
        raise SymtestError(f"it is truncated: {name!r} lacks {data.end - end:,} bytes")
    file.seek(data.end)
    return Field(name, data, chunks=data.chunks, is_fortran=is_fortran, threads="many")

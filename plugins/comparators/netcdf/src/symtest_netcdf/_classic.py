"""How long a NetCDF 3 file must be. Beyond its end the library reads zeros, and says nothing.

The header holds the number of records, and lists of the dimensions, attributes and variables.
"""

from __future__ import annotations

import math
from pathlib import Path
from typing import BinaryIO

from symtest import SymtestError

_TYPE_SIZES = dict(enumerate((1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8), 1))


def refuse_truncated(path: Path) -> None:
    with open(path, "rb") as file:
        lacking = _Header(file).end_of_data() - path.stat().st_size
    if lacking > 0:
        raise SymtestError(f"it is truncated: it lacks {lacking:,} bytes")


def _padded(size: int) -> int:
    return -(-size // 4) * 4


class _Header:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        version = file.read(4)[3]
        self._count_size = 8 if version == 5 else 4
        self._offset_size = 4 if version == 1 else 8

    def end_of_data(self) -> int:
        records = self._count()
        lengths = [self._dimension() for _ in self._list()]
        self._skip_attributes()
        ends, in_records = [0], []
        for _ in self._list():
            self._skip(self._count())
            shape = [lengths[self._count()] for _ in range(self._count())]
            self._skip_attributes()
            item_size, _, start = self._type_size(), self._count(), self._number(self._offset_size)
            if shape[:1] == [0]:  # The length of the unlimited dimension is written as 0.
                in_records.append((start, item_size * math.prod(shape[1:])))
            else:
                ends.append(start + item_size * math.prod(shape))
        sizes = [size for _, size in in_records]
        stride = sum(map(_padded, sizes) if len(sizes) > 1 else sizes)
        ends += [start + (records - 1) * stride + size for start, size in in_records if records]
        return max(ends)

    def _dimension(self) -> int:
        self._skip(self._count())
        return self._count()

    def _skip_attributes(self) -> None:
        for _ in self._list():
            self._skip(self._count())
            self._skip(self._type_size() * self._count())

    def _list(self) -> range:
        self._number(4)  # It says what kind of list follows.
        return range(self._count())

    def _type_size(self) -> int:
        return _TYPE_SIZES[self._number(4)]

    def _count(self) -> int:
        return self._number(self._count_size)

    def _skip(self, size: int) -> None:
        self._file.seek(_padded(size), 1)

    def _number(self, size: int) -> int:
        if len(data := self._file.read(size)) < size:
            raise SymtestError("it is truncated in its header")
        return int.from_bytes(data)

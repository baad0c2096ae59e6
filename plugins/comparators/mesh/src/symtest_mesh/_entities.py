"""The `$Entities` of a Gmsh file of version 4: the points, curves, surfaces and volumes.

meshio keeps only an entity's first physical group, and fails if some entities are in none.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from symtest import SymtestError
from symtest_fields import Field

_KINDS = ("point", "curve", "surface", "volume")


def entity_fields(body: bytes, mesh_format: bytes) -> Iterator[Field]:
    """Bounding boxes are left out, since the nodes say where an entity lies."""
    version, file_type, size_bytes = mesh_format.split()[:3]
    numbers = _Numbers(body, is_ascii=file_type == b"0", size_type=f"u{int(size_bytes)}")
    counts = [numbers.size() for _ in _KINDS]
    for kind, count in zip(_KINDS, counts, strict=True):
        rows = []
        for _ in range(count):
            [tag] = numbers.take("i4", 1)
            numbers.take("f8", 3 if kind == "point" and version != b"4.0" else 6)
            row = f"{kind} {tag} is in the groups {numbers.tags()}"
            rows.append(row if kind == "point" else f"{row} and bounded by {numbers.tags()}")
        yield Field(f"entities/{kind}", np.array(rows, object), is_exact=True)


class _Numbers:
    def __init__(self, body: bytes, *, is_ascii: bool, size_type: str) -> None:
        self._words = iter(body.split()) if is_ascii else None
        self._bytes = io.BytesIO(body)
        self._size_type = size_type
        self._most = len(body)

    def take(self, dtype: str, count: int) -> list[Any]:
        count = min(count, self._most)  # A damaged count may be huge.
        if self._words:
            values = np.array([*islice(self._words, count)], bytes).astype(dtype)
        else:
            values = np.frombuffer(self._bytes.read(count * np.dtype(dtype).itemsize), dtype)
        if len(values) < count:
            raise SymtestError("$Entities has fewer numbers than it declares")
        return [*values.tolist()]

    def size(self) -> int:
        return int(self.take(self._size_type, 1)[0])

    def tags(self) -> list[Any]:
        return self.take("i4", self.size())

"""Columns, and the metadata that a program has added."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from symtest import SymtestError
from symtest_fields import Box, Field
from symtest_fields.elements import joined

from ._leaves import Leaf, leaves
from ._sources import Source, open_source

_BOOKKEEPING = (b"ARROW:", b"PARQUET:", b"org.apache.spark", b"writer.", b"parquet.", b"_PL_")
_OF_LIBRARIES = (b"pandas", b"r")


def fields(path: Path, resources: ExitStack) -> Iterator[Field]:
    source = open_source(path, resources)
    yield from _metadata("", source.schema.metadata)
    yield from _range_indexes(source)
    for index, column in enumerate(source.schema):
        for leaf in leaves(column.type):
            yield Field(
                column.name + leaf.suffix,
                _Column(partial(source.batches, index), leaf, source.rows),
                type=leaf.type,
                rows=range(1, source.rows + 1),
                threads="one",
            )
        yield from _metadata(f"{column.name}/", column.metadata)


def _range_indexes(source: Source) -> Iterator[Field]:
    """pandas stores an index of evenly spaced integers as a description, and not as a column."""
    indexes = (source.schema.pandas_metadata or {}).get("index_columns", ())
    for index in (each for each in indexes if isinstance(each, dict)):
        if index["name"] is not None or (index["start"], index["step"]) != (0, 1):
            name = "__index_level_0__" if index["name"] is None else str(index["name"])
            values = _Steps(index["start"], index["step"], source.rows)
            yield Field(name, values, rows=range(1, source.rows + 1))


class _Steps:
    def __init__(self, start: int, step: int, rows: int) -> None:
        self.shape, self.dtype = (rows,), np.dtype(np.int64)
        self._start, self._step = start, step

    def __getitem__(self, box: Box) -> Any:
        return self._start + self._step * np.arange(box[0].start, box[0].stop, dtype=np.int64)


def _metadata(prefix: str, metadata: Mapping[bytes, bytes] | None) -> Iterator[Field]:
    for key, value in (metadata or {}).items():
        if key not in _OF_LIBRARIES and not key.startswith(_BOOKKEEPING):
            name, text = (each.decode(errors="backslashreplace") for each in (key, value))
            yield Field(f"{prefix}attrs/{name}", np.array(text, object), is_exact=True)


class _Column:
    """It is read forwards, and holds only the rows from the start of the last request."""

    def __init__(self, batches: Callable[[], Iterator[Any]], leaf: Leaf, rows: int) -> None:
        self.shape, self.dtype = (rows,), leaf.dtype
        self._batches = batches
        self._convert = leaf.convert
        self._rewind()

    def _rewind(self) -> None:
        self._unread: Iterator[Any] | None = None
        self._held: list[tuple[int, Any]] = []
        self._end = 0

    def __getitem__(self, box: Box) -> Any:
        start, stop = box[0].start, box[0].stop
        if self._held and start < self._held[0][0]:
            self._rewind()
        self._unread = self._unread or self._batches()
        while self._end < stop:
            if (batch := next(self._unread, None)) is None:
                raise SymtestError(f"it has {self._end:,} of its {self.shape[0]:,} rows")
            self._held.append((self._end, batch))
            self._end += len(batch)
        self._held = [(first, batch) for first, batch in self._held if first + len(batch) > start]
        parts = [
            self._convert(batch[max(start - first, 0) : stop - first])
            for first, batch in self._held
            if first < stop and len(batch)
        ]
        if stop == self.shape[0]:
            self._rewind()
        return parts[0] if len(parts) == 1 else joined(parts)

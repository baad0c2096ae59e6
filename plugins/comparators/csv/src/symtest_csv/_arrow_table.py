"""Reading a block with pyarrow, which the `arrow` extra installs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow import csv as arrow_csv

from ._rows import Dialect
from ._tables import Floats, Table


class ArrowTable(Table):
    def __init__(self, table: pa.Table) -> None:
        self._table = table

    @classmethod
    def read(
        cls, text: str, lines: list[str], numeric: Sequence[bool], dialect: Dialect
    ) -> Self | None:
        # pyarrow drops a leading byte order mark, and takes `nan(...)` for a number.
        if text.startswith("\ufeff") or ("(" in text and "nan(" in text.lower()):
            return None
        data = text.encode()
        types = {
            str(column): pa.float64() if is_numeric else pa.string()
            for column, is_numeric in enumerate(numeric)
        }
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(data),
                arrow_csv.ReadOptions(
                    column_names=list(types), use_threads=False, block_size=len(data) + 1
                ),
                arrow_csv.ParseOptions(
                    delimiter=dialect.delimiter, quote_char=dialect.quote or False
                ),
                arrow_csv.ConvertOptions(
                    column_types=types,
                    null_values=[],
                    decimal_point=dialect.decimal,
                    check_utf8=False,
                ),
            )
        except (pa.ArrowException, ValueError):
            return None
        return cls(table)

    def __len__(self) -> int:
        return len(self._table)

    def numbers(self, column: int) -> Floats:
        chunks = self._table.column(column)
        array = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        # `to_numpy` would import pandas if it is installed.
        return np.frombuffer(array.buffers()[1], np.float64, len(array), array.offset * 8)

    def texts(self, column: int) -> list[str]:
        cells: list[str] = self._table.column(column).to_pylist()
        return cells

    def has_same_texts(self, other: Self, column: int) -> bool:
        return bool(self._table.column(column).equals(other._table.column(column)))

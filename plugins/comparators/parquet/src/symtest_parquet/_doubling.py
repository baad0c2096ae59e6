"""Results that no sound tolerance would pass."""

from __future__ import annotations

from collections.abc import Container
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow import compute

from ._sources import open_source


def double_numbers(source: Path, target: Path, keys: Container[str]) -> None:
    """Whole numbers and keys stay, since they would fail under any tolerance."""
    with ExitStack() as resources:
        table = open_source(source, resources)
        columns = []
        for index, column in enumerate(table.schema):
            values = pa.chunked_array(list(table.batches(index)), column.type)
            if column.type in (pa.float32(), pa.float64()) and column.name not in keys:
                values = compute.add(values, values)
            columns.append(values)
    with pa.ipc.new_file(str(target), table.schema) as writer:
        writer.write_table(pa.Table.from_arrays(columns, schema=table.schema))

"""Reading one column at a time, in batches, from each of the containers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow import parquet

_BATCH_ROWS = 2**17
_BUFFER_BYTES = 2**20


class Source(NamedTuple):
    schema: pa.Schema
    rows: int
    batches: Callable[[int], Iterator[Any]]
    """The arrays that make up the column with this index."""


def open_source(path: Path, resources: ExitStack) -> Source:
    file = resources.enter_context(pa.OSFile(str(path)))
    magic = file.read_at(6, 0)
    if magic.startswith(b"FEA1"):
        from pyarrow import feather

        table = feather.read_table(file)
        return Source(table.schema, table.num_rows, lambda index: iter(table.column(index).chunks))
    if magic == b"ARROW1" or magic.startswith(b"\xff\xff\xff\xff"):
        return _ipc(file, is_stream=magic != b"ARROW1")
    return _parquet(file)


def _parquet(file: Any) -> Source:
    reader = parquet.ParquetFile(
        file, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True
    )
    schema = reader.schema_arrow
    leaves: dict[str, list[int]] = {}
    for leaf, steps in enumerate(reader.reader.column_paths):
        leaves.setdefault(steps[0], []).append(leaf)

    def batches(index: int) -> Iterator[Any]:
        # By their names, `a.b` would also select a member of `a`, and a namesake come along.
        name = schema.names[index]
        among_namesakes = schema.get_all_field_indices(name).index(index)
        for group in range(reader.num_row_groups):
            for batch in reader.reader.iter_batches(_BATCH_ROWS, [group], leaves[name], False):
                yield batch.column(among_namesakes)

    return Source(schema, reader.metadata.num_rows, batches)


def _ipc(file: Any, *, is_stream: bool) -> Source:
    def read(options: Any = None) -> tuple[pa.Schema, Iterator[Any]]:
        if is_stream:
            stream = pa.ipc.open_stream(file.get_stream(0, file.size()), options=options)
            return stream.schema, iter(stream)
        reader = pa.ipc.open_file(file, options=options)
        return reader.schema, map(reader.get_batch, range(reader.num_record_batches))

    def batches(index: int) -> Iterator[Any]:
        for batch in read(pa.ipc.IpcReadOptions(included_fields=[index], use_threads=False))[1]:
            batch.validate(full=True)  # These bytes are used as they are, damaged or not.
            yield batch.column(0)

    schema = read()[0]
    return Source(schema, sum(map(len, batches(0))) if schema.names else 0, batches)

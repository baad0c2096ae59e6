"""What meshio has read, as fields."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from symtest_fields import Field


def read_bytes(reader: Callable[[str], Any], data: bytes) -> Any:
    """meshio's readers need a real file."""
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "mesh")).write_bytes(data)
        return reader(str(copy))


def field(name: str, values: Any) -> Field:
    """ASCII and binary writers choose other integers, and give one component an axis or not."""
    array = np.asarray(values)
    if array.dtype.kind in "iu" and array.dtype != np.uint64:
        array = array.astype(np.int64)
    return Field(name, array[:, 0] if array.shape[1:] == (1,) else array)


def fields_of(mesh: Any) -> Iterator[Field]:
    yield field("points", mesh.points)
    yield from _cells(mesh.cells)
    for name, values in mesh.point_data.items():
        yield field(f"point_data/{name}", values)
    for name, blocks in mesh.cell_data.items():
        yield field(f"cell_data/{name}", np.concatenate(blocks) if len(blocks) else [])
    for name, values in mesh.field_data.items():
        yield field(f"field_data/{name}", values)


def _cells(blocks: list[Any]) -> Iterator[Field]:
    """The points of the cells of each type; and, if there are several types, each cell's."""
    rows: dict[str, list[Any]] = {}
    names = []
    for block in blocks:
        name, data = block.type, block.data
        if name.startswith("polyhedron"):
            data = [point for cell in data for face in cell for point in (-len(face), *face)]
        elif name == "polygon" or name.startswith("VTK_"):
            name += str(data.shape[1])
        rows.setdefault(name, []).append(np.asarray(data).astype(np.int64))
        names.append(name)
    for name, parts in rows.items():
        yield Field(f"cells/{name}", np.concatenate(parts), is_exact=True)
    if len(rows) > 1:
        types = np.repeat(np.array(names, object), [len(block) for block in blocks])
        yield Field("cells/types", types, is_exact=True)

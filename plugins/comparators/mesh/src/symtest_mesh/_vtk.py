"""VTK's legacy and XML files.

meshio passes over what it cannot hold. So the cells and arrays that a file declares are counted,
and a file that was not read whole is refused.
"""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import meshio  # type: ignore[import-untyped]
import numpy as np

from symtest import SymtestError
from symtest_comparing import refuse_bomb
from symtest_fields import Field

from ._arrays import field, fields_of, read_bytes

_NAME = rb"[ \t]+[!-~]+[ \t]+"
_ARRAY = re.compile(rb"(?im)^[ \t]*(?:(?:COLOR_)?SCALARS|VECTORS|TENSORS)%s\w+[ \t\d]*\r?$" % _NAME)
_FIELD = re.compile(rb"(?im)^[ \t]*FIELD%s(\d+)[ \t]*\r?$" % _NAME)
_PALETTE = re.compile(rb"(?im)^[ \t]*LOOKUP_TABLE%s\d+[ \t]*\r?$" % _NAME)
_HEADER = rb"(?i)(?:.*\n){2}\s*(ASCII|BINARY)\s+DATASET[ \t]+"
"""The version, the title and the encoding, up to the kind of dataset."""
_POLYDATA = re.compile(_HEADER + b"POLYDATA")
_LEADING_FIELD = re.compile(_HEADER + rb"\w+\s+(FIELD%s(\d+))" % _NAME)
_DIMENSIONS = re.compile(rb"(?im)^[ \t]*DIMENSIONS\s+(\d+)\s+(\d+)\s+(\d+)")
_CELL_TYPES = re.compile(rb"(?im)^[ \t]*CELL_TYPES[ \t]+(\d+)")
# Kinds of array that meshio lacks, as kinds that it knows and that have the same layout.
_RESPELT = (
    (rb"(?m)^NORMALS(%s\w+)" % _NAME, rb"VECTORS\1"),
    (
        rb"(?m)^TEXTURE_COORDINATES(%s)(\d)[ \t]+(\w+)" % _NAME,
        rb"SCALARS\1\3 \2\nLOOKUP_TABLE default",
    ),
)
_TYPES = {
    b"float": "f4",
    b"double": "f8",
    b"int": "i4",
    b"long": "i8",
    b"vtktypeint32": "i4",
    b"vtktypeint64": "i8",
    b"vtkidtype": "i4",
}
_BYTES_FOR_A_POINT = 100
"""Of a structured grid, whose points and cells meshio spells out."""


def legacy_fields(data: bytes) -> Iterator[Field]:
    data = data.removeprefix(b"\xef\xbb\xbf")
    if grid := _DIMENSIONS.search(data, 0, 4096):
        refuse_bomb(len(data), math.prod(map(int, grid.groups())) * _BYTES_FOR_A_POINT)
        # meshio fails on such a grid in version 5.1, which writes it just as 4.2 does.
        data = data.replace(b"Version 5.1", b"Version 4.2", 1)
    if _POLYDATA.match(data):
        raise _unread("POLYDATA")
    if _PALETTE.search(data):
        raise _unread("its LOOKUP_TABLE")
    if leading := _LEADING_FIELD.match(data):
        rest = io.BytesIO(data)
        rest.seek(leading.end())
        for _ in range(int(leading[3])):
            yield _leading_array(rest, is_ascii=leading[1].upper() == b"ASCII")
        data = data[: leading.start(2)] + rest.read()
    for pattern, spelling in _RESPELT:
        data = re.sub(pattern, spelling, data)
    mesh = read_bytes(meshio.vtk.read, data)
    cells = _CELL_TYPES.search(data)
    arrays = len(_ARRAY.findall(data)) + sum(map(int, _FIELD.findall(data)))
    _require_whole(mesh, int(cells[1]) if cells else None, arrays)
    yield from fields_of(mesh)


def _leading_array(file: io.BytesIO, *, is_ascii: bool) -> Field:
    """Of the FIELD before the points, which holds the time. meshio reads it and drops it."""
    words: list[bytes] = []
    while len(words) != 4:  # Other lines are empty, or METADATA.
        if not (line := file.readline()):
            raise SymtestError("it is truncated in its FIELD")
        words = line.split() if line.split()[1:2] and line.split()[1].isdigit() else []
    name, shape = words[0].decode(), (int(words[2]), int(words[1]))
    if not (dtype := _TYPES.get(words[3].lower())):
        raise _unread(f"its FIELD of {words[3].decode()}")
    if is_ascii:
        numbers: list[bytes] = []
        while len(numbers) < math.prod(shape) and (line := file.readline()):
            numbers += line.split()
        values = np.array(numbers).astype(dtype)
    else:
        values = np.frombuffer(file.read(math.prod(shape) * int(dtype[1])), f">{dtype}")
    return field(f"field_data/{name}", values.reshape(shape))


def xml_fields(path: Path, data: bytes) -> Iterator[Field]:
    markup = re.sub(rb"(?s)<!--.*?-->", b"", data.partition(b"<AppendedData")[0])
    pieces = re.findall(rb"<Piece\b[^<>]*>", markup)
    if len(pieces) > 1:
        raise _unread("more than one Piece")
    points, cells = (_number(b"".join(pieces), name, 0) for name in (b"Points", b"Cells"))
    arrays = re.findall(rb"<DataArray\b[^<>]*>", markup)
    width = sum(_number(array, b"Components", 1) for array in arrays)
    refuse_bomb(len(data), 8 * width * min(points, cells) + 8 * 3 * max(points, cells))
    mesh = meshio.vtu.read(str(path))
    geometry = re.findall(rb"(?s)<Points\b.*?</Points>|<Cells\b.*?</Cells>", markup)
    _require_whole(mesh, cells, len(arrays) - b"".join(geometry).count(b"<DataArray"))
    yield from fields_of(mesh)


def _number(tag: bytes, name: bytes, default: int) -> int:
    found = re.search(rb"NumberOf%s\s*=\s*[\"']\s*(\d+)" % name, tag)
    return int(found[1]) if found else default


def _require_whole(mesh: Any, cells: int | None, arrays: int) -> None:
    if cells is not None and (lost := cells - sum(map(len, mesh.cells))):
        raise _unread(f"{lost:,} of its cells")
    if (lost := arrays - len(mesh.point_data) - len(mesh.cell_data) - len(mesh.field_data)) > 0:
        raise _unread(f"{lost:,} of its arrays (damaged, of colours, or with another's name)")


def _unread(what: str) -> SymtestError:
    return SymtestError(f"meshio cannot read {what}; compare it with type text, xml or binary")

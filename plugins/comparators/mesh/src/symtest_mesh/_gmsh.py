"""Gmsh's files: sections from `$Name` to `$EndName`.

meshio reads the mesh. It keeps only the last time step of the data, and skips sections that it does
not know, so those are read here. So are the physical groups, of which it drops some.
"""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import meshio  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from symtest import SymtestError
from symtest_fields import Field

from ._arrays import field, fields_of, read_bytes
from ._entities import entity_fields

Array = NDArray[Any]
_START = re.compile(rb"\s*\$(\w+)[ \t]*\r?\n")
_FOR_MESHIO = ("MeshFormat", "Nodes", "Elements", "Periodic")
_OF_THE_MESH = (*_FOR_MESHIO, "PhysicalNames", "Entities")
_GROUPS = {"NodeData": "point_data", "ElementData": "cell_data", "ElementNodeData": "corner_data"}


def fields(data: bytes) -> Iterator[Field]:
    sections = list(_sections(data.removeprefix(b"\xef\xbb\xbf")))
    counts = Counter(name for name, _ in sections)
    if len({body for name, body in sections if name == "MeshFormat"}) != 1:
        raise SymtestError("it needs one $MeshFormat")
    if repeated := [name for name in _OF_THE_MESH[1:] if counts[name] > 1]:
        raise SymtestError(f"it has more than one ${repeated[0]}")
    bodies = dict(sections)
    if "Nodes" in bodies:
        yield from _mesh(bodies)
    is_ascii = bodies["MeshFormat"].split()[1] == b"0"
    steps: Counter[str] = Counter()
    for name, body in sections:
        if name in _GROUPS:
            yield from _data(name, io.BytesIO(body), steps, is_ascii=is_ascii)
        elif name not in (*(_OF_THE_MESH if "Nodes" in bodies else ["MeshFormat"]), "Comments"):
            words = body.split() if is_ascii or name == "InterpolationScheme" else [body]
            yield Field(f"sections/{name}", np.array(words, object), is_exact=True)


def _sections(data: bytes) -> Iterator[tuple[str, bytes]]:
    at = 0
    while start := _START.match(data, at):
        name = start[1].decode()
        if (end := data.find(b"$End" + start[1], start.end())) < 0:
            raise SymtestError(f"it is truncated: ${name} has no $End{name}")
        yield name, data[start.end() : end]
        at = end + len(f"$End{name}")
    if data[at:].strip():
        raise SymtestError(f"what follows byte {at:,} is no section")


def _mesh(bodies: dict[str, bytes]) -> Iterator[Field]:
    known = (name for name in _FOR_MESHIO if name in bodies)
    text = b"".join(b"$%s\n%s$End%s\n" % (n.encode(), bodies[n], n.encode()) for n in known)
    mesh = read_bytes(meshio.gmsh.read, text)
    yield from fields_of(mesh)
    yield from _physical_names(bodies.get("PhysicalNames", b""))
    if "Entities" in bodies:
        yield from entity_fields(bodies["Entities"], bodies["MeshFormat"])
    for number, (dimension, entities, affine, nodes) in enumerate(mesh.gmsh_periodic or (), 1):
        yield field(f"periodic/{number}/entities", [dimension, *entities])
        yield field(f"periodic/{number}/affine", [] if affine is None else affine)
        yield field(f"periodic/{number}/nodes", nodes)


def _physical_names(body: bytes) -> Iterator[Field]:
    """Each is a group's number and dimension. Groups of two dimensions may share a name."""
    for line in sorted(body.decode(errors="backslashreplace").strip().splitlines()[1:]):
        dimension, number, quoted = line.split(maxsplit=2)
        name = quoted.strip().strip('"')
        yield field(f"field_data/{name}", [int(number), int(dimension)])


def _data(
    section: str, file: io.BytesIO, steps: Counter[str], *, is_ascii: bool
) -> Iterator[Field]:
    """One time step of one view: three lists of tags, and a row for each node or element."""
    texts, times, numbers = (
        [file.readline().strip() for _ in range(int(file.readline()))] for _ in range(3)
    )
    name = f"{_GROUPS[section]}/" + b"".join(texts[:1]).decode(errors="backslashreplace").strip('"')
    steps[name] += 1
    if steps[name] > 1:
        name += f"/step {steps[name]}"
    components, count = int(numbers[1]), int(numbers[2])
    rows = _corner_rows if section == "ElementNodeData" else _rows
    tags, values = rows(file.read(), components, count, is_ascii=is_ascii)
    yield field(name, values)
    yield Field(f"{name}/tags", tags.astype(np.int64), is_exact=True)
    yield field(f"{name}/time", np.array(times).astype(float))


def _rows(body: bytes, components: int, count: int, *, is_ascii: bool) -> tuple[Array, Array]:
    if is_ascii:
        table = np.array(body.split()).astype(float).reshape(count, 1 + components)
        return table[:, 0], table[:, 1:]
    records = np.frombuffer(body, [("tag", "i4"), ("values", "f8", (components,))], count)
    return records["tag"], records["values"]


def _corner_rows(
    body: bytes, components: int, count: int, *, is_ascii: bool
) -> tuple[Array, Array]:
    """A row is an element, its number of nodes, and the values at each."""
    words = np.array(body.split()).astype(float) if is_ascii else np.empty(0)
    heads, parts, at = [], [np.empty(0)], 0
    for _ in range(count):
        head = words[at : at + 2] if is_ascii else np.frombuffer(body, "i4", 2, at)
        size = int(head[1]) * components
        if is_ascii:
            parts.append(words[at + 2 : at + 2 + size].reshape(size))
        else:
            parts.append(np.frombuffer(body, "f8", size, at + 8))
        heads.append(head)
        at += 2 + size if is_ascii else 8 + 8 * size
    if at < len(words):
        raise SymtestError("$ElementNodeData has more rows than it declares")
    return np.array(heads), np.concatenate(parts).reshape(-1, components)

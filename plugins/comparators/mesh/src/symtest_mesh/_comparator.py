from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from symtest import SymtestError
from symtest_fields import Field, FieldComparator, require_library


@dataclass(frozen=True, kw_only=True)
class Mesh(FieldComparator):
    format_name = "a mesh"

    def fields(self, path: Path, resources: ExitStack) -> Iterable[Field]:
        require_library("meshio")
        from . import _gmsh, _vtk

        data = path.read_bytes()
        start = data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
        if start.startswith(b"# vtk"):
            return _vtk.legacy_fields(data)
        if start.startswith(b"<"):
            return _vtk.xml_fields(path, data)
        if start.startswith(b"$"):
            return _gmsh.fields(data)
        raise SymtestError("it starts as no VTK or Gmsh file does")

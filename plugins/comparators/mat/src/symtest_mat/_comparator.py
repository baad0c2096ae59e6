from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from symtest import SymtestError
from symtest_fields import Field, FieldComparator, require_library


@dataclass(frozen=True, kw_only=True)
class Mat(FieldComparator):
    format_name = "a MAT file"

    def fields(self, path: Path, resources: ExitStack) -> Iterable[Field]:
        with open(path, "rb") as file:
            header = file.read(128)
        if header.startswith(b"# Created by Octave"):
            raise SymtestError("it is in Octave's text format; compare it with type text")
        if header[124:] in (b"\0\2IM", b"\2\0MI"):
            from ._version7 import fields

            return fields(path, resources)
        require_library("scipy")
        from ._version5 import fields as classic_fields

        return classic_fields(path, header)

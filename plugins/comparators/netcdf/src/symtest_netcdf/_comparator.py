from __future__ import annotations

import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from symtest import Context
from symtest_fields import Field, FieldComparator, require_library


@dataclass(frozen=True, kw_only=True)
class NetCdf(FieldComparator):
    format_name = "NetCDF"

    def fields(self, path: Path, resources: ExitStack) -> Iterable[Field]:
        require_library("netCDF4")
        from ._reading import fields

        return fields(path, resources)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import DOUBLED

        if not self.given:
            return ""
        require_library("netCDF4")
        from ._doubling import double_numbers

        double_numbers(Path(shutil.copyfile(source, target)))
        return DOUBLED

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from symtest import Context
from symtest_fields import Field, FieldComparator


@dataclass(frozen=True, kw_only=True)
class Npy(FieldComparator):
    format_name = "a numpy file"

    def fields(self, path: Path, resources: ExitStack) -> Iterable[Field]:
        from ._reading import fields

        return fields(path, resources)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import DOUBLED

        from ._doubling import double_numbers

        if not self.given:
            return ""
        double_numbers(source, target)
        return DOUBLED

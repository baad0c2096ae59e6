from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from symtest import Context, SymtestError
from symtest_fields import Field, FieldComparator, require_library

if TYPE_CHECKING:
    from symtest_numbers.tally import Tally


@dataclass(frozen=True, kw_only=True)
class Parquet(FieldComparator):
    format_name = "Parquet or Arrow"

    key_columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.key_columns and self.interpolate is not None:
            raise SymtestError("key_columns and interpolate both pair the rows; give only one")

    def fields(self, path: Path, resources: ExitStack) -> Iterable[Field]:
        require_library("pyarrow")
        from ._reading import fields

        return fields(path, resources)

    def paired(
        self, old: dict[str, Field], new: dict[str, Field], tally: Tally
    ) -> tuple[dict[str, Field], dict[str, Field]]:
        from ._rows import by_key, in_order

        if self.key_columns:
            return by_key(old, new, self.key_columns, tally)
        return in_order(old, new, tally) if self.interpolate is None else (old, new)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import DOUBLED

        if not self.given:
            return ""
        require_library("pyarrow")
        from ._doubling import double_numbers

        double_numbers(source, target, self.key_columns)
        return DOUBLED

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_comparing import OpensCompressed
from symtest_documents import display
from symtest_numbers import USUAL, Policy

from ._rows import Dialect, Row, Source, is_empty
from ._tabular import Layout, Tabular


@dataclass(frozen=True, kw_only=True)
class Csv(Tabular, OpensCompressed, Comparator):
    has_default_tolerance = True

    delimiter: str | None = None
    quotechar: str | None = None
    """By default `"`, but none between tabs."""
    decimal: Literal[".", ","] = "."

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.delimiter == "\\t":
            object.__setattr__(self, "delimiter", "\t")
        for name, mark in (("delimiter", self.delimiter), ("quotechar", self.quotechar)):
            if mark is not None and (len(mark) != 1 or mark in "\r\n"):
                raise SymtestError(f"{name} must be one character, not {mark!r}")
        if (self.quotechar or '"') == (self.delimiter or ","):
            raise SymtestError("delimiter and quotechar must differ")

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        dialect = self._dialect(baseline, actual)
        headers = {path: self.first_row(path, dialect) for path in (baseline, actual)}
        hints = [
            *_separator_hints(headers, dialect),
            *_header_hints(headers[baseline], headers[actual]),
        ]
        policy = Policy(self, self.tolerances, default=USUAL, limits_reach_whole=True)
        layout = Layout(dialect, headers[baseline], policy, hints)
        return self.compare_rows((baseline, actual), layout, context)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        # With only the default tolerance, a part that holds no number may be all that is compared.
        if (self.ignore or not self.whole) and not self.given:
            return ""
        return double_numbers(source, target)

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, Any] | None:
        from ._noise import cure

        dialect, tables = self._dialect(*samples), []
        for path in samples:
            with self.open_text(path) as file:
                tables.append(list(Source(path, file, dialect, self.undecodable(path)).rows([], 0)))
        return cure(tables)

    def _dialect(self, *paths: Path) -> Dialect:
        tabs = any(path.suffix.lower() == ".tsv" for path in paths)
        delimiter = self.delimiter or ("\t" if tabs else ",")
        usual_quote = "" if delimiter == "\t" else '"'
        return Dialect(delimiter, self.quotechar or usual_quote, self.decimal)


def _separator_hints(headers: Mapping[Path, Row], dialect: Dialect) -> Iterator[str]:
    for path, header in headers.items():
        for mark, name in {";": "semicolon", "\t": "tab", ",": "comma"}.items():
            if mark != dialect.delimiter and "".join(header).count(mark) >= max(len(header) - 1, 1):
                yield (
                    f"{display(path)} looks {name}-separated but was read with"
                    f" {dialect.delimiter!r}; see the option 'delimiter'"
                )
                break


def _header_hints(old: Row, new: Row) -> Iterator[str]:
    headers = old, new
    if any(re.fullmatch(r"(?i)sep=.?", "".join(header)) for header in headers) and old != new:
        yield "one file starts with Excel's sep= line; remove it, and set 'delimiter'"
    elif old != new and sorted(old) == sorted(new):
        yield "the columns are the same, but in another order"
    elif [*old, ""] == new or [*new, ""] == old:
        yield "the rows of one file end with a separator, which adds an empty column"
    elif old != new and any(map(is_empty, headers)):
        yield "one file is empty or starts with an empty row"

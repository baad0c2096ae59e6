from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from symtest import Comparator, Comparison, Context, Difference, SymtestError, unknown
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_numbers import EXACT, USUAL, NumberOptions, Tolerance, is_number

from ._columns import Columns, Names, Rules
from ._limits import refuse_vast_lines
from ._rows import Dialect, Row, Source, is_empty

if TYPE_CHECKING:
    from ._cells import Cells, Numbered

BLOCK_CHARACTERS = 2**21
WORTH_A_FAST_READER = 2000
"""Fewer lines are read sooner than pyarrow is imported."""
_SUGGESTIONS = 5
"""Each costs a search of the whole first row."""


@dataclass(frozen=True, kw_only=True)
class Csv(NumberOptions, FileOptions, Comparator):
    delimiter: str | None = None
    quotechar: str | None = None
    """By default `"`, but none between tabs."""
    decimal: Literal[".", ","] = "."
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    key_columns: tuple[str, ...] = ()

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
        from symtest_numbers.tally import Tally

        from ._cells import Cells

        dialect = self._dialect(baseline, actual)
        for path in (baseline, actual):
            refuse_vast_lines(path, dialect.delimiter, self.encoding)
        headers = [self._first_row(path, dialect) for path in (baseline, actual)]
        tally = Tally(analyse=self.error_analysis)
        tally.notes += _separator_hints(
            dict(zip((baseline, actual), headers, strict=True)), dialect
        )
        tally.notes += _header_hints(headers)
        columns = self._columns(headers[0], context, tally.notes)
        filtered = any(each.real.data_filter for each in (columns.usual, *columns.rules.values()))
        cells = Cells(columns, dialect, tally, sees_all=self.error_analysis or filtered)
        with self.open_text(baseline) as left, self.open_text(actual) as right:
            sources = [
                Source(path, file, dialect, self.undecodable(path))
                for path, file in ((baseline, left), (actual, right))
            ]
            done, unread = self._regular_part(sources, cells, context)
            rest = [
                self._numbered(source, lines, done)
                for source, lines in zip(sources, unread, strict=True)
            ]
            cells.by_key(*rest) if columns.keys else cells.in_order(rest[0], rest[1], done)
        cells.flush()
        if (
            not tally.total
            and (cells.widest or self.lines.start)
            and not columns.compared(cells.widest)
        ):
            raise SymtestError("the range and 'ignore' leave no cell to compare")
        if cells.hollow_rows[0] != cells.hollow_rows[1] and not tally.total:
            context.warn(
                "one file has more rows of empty cells, which are not compared;"
                " if they stand for NaN, have the program write that"
            )
        if cells.swallowed:
            context.warn(
                f"{cells.swallowed} is not compared, and seems to hold whole rows;"
                " if its quote is plain text, set quotechar to a character that the file lacks"
            )
        return _finished(tally.comparison(context), columns)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        # With only the default tolerance, a part that holds no number may be all that is compared.
        if (self.ignore or not self.whole) and not (self.given or self.tolerances):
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

    def _first_row(self, path: Path, dialect: Dialect) -> Row:
        with self.open_text(path) as file:
            return next(Source(path, file, dialect, self.undecodable(path)).rows([], 0), [])

    def _columns(self, header: Row, context: Context, hints: list[str]) -> Columns:
        find = Names(header).find

        def needed(option: str, name: str) -> list[int]:
            if found := find(name):
                return found
            raise SymtestError("; ".join([f"{option}: {unknown('column', name, header)}", *hints]))

        for count, name in enumerate(name for name in self.ignore if not find(name)):
            choices = header if count < _SUGGESTIONS else []
            context.warn(f"ignore matches nothing: {unknown('column', name, choices)}")
        usual = Rules(USUAL, EXACT).under(self)
        keys = [
            part for key in self.key_columns for part in ([key] if find(key) else key.split(","))
        ]
        return Columns(
            header,
            self.columns,
            frozenset(column for name in self.ignore for column in find(name)),
            tuple(needed("key_columns", name)[0] for name in keys),
            usual,
            {
                column: usual.under(own)
                for name, own in self.tolerances.items()
                for column in needed("tolerances", name)
            },
        )

    def _regular_part(
        self, sources: list[Source], cells: Cells, context: Context
    ) -> tuple[int, list[list[str]]]:
        """Compare blocks while lines pair up as rows. Returns how many, and the spare lines."""
        if cells.columns.keys:
            return 0, [[], []]
        dialect, size = sources[0].dialect, sources[0].path.stat().st_size or 1
        done = seen = 0
        while done < (self.end_line or float("inf")):
            # The first row goes alone, since it is often a header of another type than the rest.
            old = (
                sources[0].lines(characters=BLOCK_CHARACTERS) if done else sources[0].lines(count=1)
            )
            new = sources[1].lines(count=len(old))
            texts = "".join(old), "".join(new)
            if not old or len(old) != len(new) or not all(map(dialect.has_a_row_per_line, texts)):
                return done, [old, new]
            start = max(self.lines.start - done, 0)
            part = slice(start, self.end_line and self.end_line - done)
            context.progress((seen := seen + len(texts[0])) / size)
            first, done = done + start + 1, done + len(old)
            if start or (self.end_line and self.end_line < done):
                old, new = old[part], new[part]
                texts = "".join(old), "".join(new)
            if old:
                _compare_lines(first, texts, (old, new), dialect, cells)
        return done, [[], []]

    def _numbered(self, source: Source, unread: list[str], done: int) -> Iterator[Numbered]:
        stop = self.end_line and max(self.end_line - done, 0)
        rows = enumerate(source.rows(unread, done), done + 1)
        return itertools.islice(rows, max(self.lines.start - done, 0), stop)


def _compare_lines(
    first: int,
    texts: tuple[str, str],
    lines: tuple[list[str], list[str]],
    dialect: Dialect,
    cells: Cells,
) -> None:
    if texts[0] == texts[1] and cells.may_skip_equal_lines:
        cells.tally.sees_all = False
        return
    if len(lines[0]) >= WORTH_A_FAST_READER and "".join(dialect).isascii():
        from ._blocks import Block, compare_block

        if compare_block(Block(range(first, first + len(lines[0])), texts, lines), dialect, cells):
            return
    for row, pair in enumerate(zip(*map(dialect.rows, lines), strict=True), first):
        cells.pair(row, *pair)


def _separator_hints(headers: Mapping[Path, Row], dialect: Dialect) -> Iterator[str]:
    for path, header in headers.items():
        for mark, name in {";": "semicolon", "\t": "tab", ",": "comma"}.items():
            if mark != dialect.delimiter and "".join(header).count(mark) >= max(len(header) - 1, 1):
                yield (
                    f"{display(path)} looks {name}-separated but was read with"
                    f" {dialect.delimiter!r}; see the option 'delimiter'"
                )
                break


def _header_hints(headers: list[Row]) -> Iterator[str]:
    old, new = headers
    if any(re.fullmatch(r"(?i)sep=.?", "".join(header)) for header in headers) and old != new:
        yield "one file starts with Excel's sep= line; remove it, and set 'delimiter'"
    elif old != new and sorted(old) == sorted(new):
        yield "the columns are the same, but in another order"
    elif [*old, ""] == new or [*new, ""] == old:
        yield "the rows of one file end with a separator, which adds an empty column"
    elif old != new and any(map(is_empty, headers)):
        yield "one file is empty or starts with an empty row"


def _finished(found: Comparison, columns: Columns) -> Comparison:
    def named(match: re.Match[str]) -> str:
        name = columns.name(int(match[1]) - 1)
        return f"{match[0]} ({name})" if name and not is_number(name) else match[0]

    def place(difference: Difference) -> list[float]:
        return [*map(float, re.findall(r"(?:row|column) (\d+)", difference.position))] or [
            float("inf")
        ]

    summary = re.sub(r"column (\d+)$", named, found.summary, flags=re.MULTILINE)
    return replace(found, differences=tuple(sorted(found.differences, key=place)), summary=summary)

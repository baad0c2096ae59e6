"""What CSV and tables in logs share: comparing two files of rows."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from symtest import Comparison, Context, Difference, SymtestError, unknown
from symtest_comparing.files import FileOptions
from symtest_numbers import FieldOptions, Pass, Policy, in_passes

from ._columns import Columns, Names
from ._limits import refuse_vast_lines
from ._rows import Dialect, Row, Source

if TYPE_CHECKING:
    from ._cells import Cells, Numbered

BLOCK_CHARACTERS = 2**21
WORTH_A_FAST_READER = 2000
"""Fewer lines are read sooner than pyarrow is imported."""
_SUGGESTIONS = 5
"""Each costs a search of the whole first row."""


class Layout(NamedTuple):
    dialect: Dialect
    header: Row
    """The names of the columns."""
    policy: Policy
    hints: Sequence[str] = ()
    """For a failure."""


@dataclass(frozen=True, kw_only=True)
class Tabular(FieldOptions, FileOptions):
    ignore: tuple[str, ...] = ()
    key_columns: tuple[str, ...] = ()
    interpolate: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.key_columns and self.interpolate is not None:
            raise SymtestError("key_columns and interpolate both pair the rows; give only one")

    def compare_rows(
        self, paths: tuple[Path, Path], layout: Layout, context: Context
    ) -> Comparison:
        columns = self._columns(layout, context)
        found = in_passes(
            lambda current: self._read(paths, layout, columns, current, context),
            context,
            analyse=self.error_analysis,
            survey=self.needs_survey,
        )
        return replace(found, differences=tuple(sorted(found.differences, key=_place)))

    def _read(
        self,
        paths: tuple[Path, Path],
        layout: Layout,
        columns: Columns,
        current: Pass,
        context: Context,
    ) -> Comparison:
        from ._cells import Cells

        tally, dialect = current.tally, layout.dialect
        tally.notes += layout.hints
        filtered = any(each.real.data_filter for each in (columns.usual, *columns.rules.values()))
        cells = Cells(columns, dialect, tally, sees_all=current.wants_all or filtered)
        with self.open_text(paths[0]) as left, self.open_text(paths[1]) as right:
            sources = [
                Source(path, file, dialect, self.undecodable(path))
                for path, file in zip(paths, (left, right), strict=True)
            ]
            done, unread = self._regular_part(sources, cells, context)
            old, new = (
                self._numbered(source, lines, done)
                for source, lines in zip(sources, unread, strict=True)
            )
            if columns.axis is not None:
                from ._interpolation import compare_interpolated

                compare_interpolated(old, new, columns.axis, cells)
            elif columns.keys:
                cells.by_key(old, new)
            else:
                cells.in_order(old, new, done)
        cells.flush()
        self._check_what_is_left_out(cells, context)
        return tally.comparison(context)

    def _check_what_is_left_out(self, cells: Cells, context: Context) -> None:
        if not cells.tally.total:
            if (cells.widest or self.lines.start) and not cells.columns.compared(cells.widest):
                raise SymtestError("the range and 'ignore' leave no cell to compare")
            if cells.hollow_rows[0] != cells.hollow_rows[1]:
                context.warn(
                    "one file has more rows of empty cells, which are not compared;"
                    " if they stand for NaN, have the program write that"
                )
        if cells.swallowed:
            context.warn(
                f"{cells.swallowed} is not compared, and seems to hold whole rows;"
                " if its quote is plain text, set quotechar to a character that the file lacks"
            )

    def first_row(self, path: Path, dialect: Dialect) -> Row:
        refuse_vast_lines(path, dialect.delimiter, self.encoding)
        with self.open_text(path) as file:
            return next(Source(path, file, dialect, self.undecodable(path)).rows([], 0), [])

    def _columns(self, layout: Layout, context: Context) -> Columns:
        header, names = layout.header, Names(layout.header)

        def needed(option: str, name: str, found: list[int]) -> list[int]:
            if found:
                return found
            problem = unknown("column", name, filter(None, header))
            raise SymtestError("; ".join([f"{option}: {problem}", *layout.hints]))

        for count, name in enumerate(name for name in self.ignore if not names.matching(name)):
            choices = header if count < _SUGGESTIONS else []
            context.warn(f"ignore matches nothing: {unknown('column', name, choices)}")
        patterns: dict[int, list[str]] = {}
        # Names come after globs, and so win.
        for pattern in sorted(self.tolerances, key=lambda each: bool(names.find(each))):
            for column in needed("tolerances", pattern, names.matching(pattern)):
                patterns.setdefault(column, []).append(pattern)
        keys = [
            part
            for key in self.key_columns
            for part in ([key] if names.find(key) else key.split(","))
        ]
        axis = None
        if self.interpolate is not None:
            axis = needed("interpolate", self.interpolate, names.find(self.interpolate))[0]
        return Columns(
            header,
            self.columns,
            frozenset(column for name in self.ignore for column in names.matching(name)),
            tuple(needed("key_columns", name, names.find(name))[0] for name in keys),
            layout.policy.usual,
            {column: layout.policy.under(own) for column, own in patterns.items()},
            axis,
        )

    def _regular_part(
        self, sources: list[Source], cells: Cells, context: Context
    ) -> tuple[int, list[list[str]]]:
        """Compare blocks while lines pair up as rows. Returns how many, and the spare lines."""
        if cells.columns.keys or cells.columns.axis is not None:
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


def _place(difference: Difference) -> list[float]:
    numbers = re.findall(r"(?:row|column) (\d+)", difference.position)
    return [*map(float, numbers)] or [float("inf")]

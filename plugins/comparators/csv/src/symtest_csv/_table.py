"""Columns that white space parts, such as a table in a solver's log.

The table is cut out into a file of its own, with tabs between the cells, and compared as that.
"""

from __future__ import annotations

import itertools
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from symtest import Comparator, Comparison, Context, Difference, Location, SymtestError
from symtest_comparing import OpensCompressed
from symtest_deadlines import Regex
from symtest_documents import display
from symtest_explain import Curve, Evidence, Plot
from symtest_numbers import Policy, is_number

from ._limits import refuse_vast_lines
from ._rows import Dialect, Row
from ._tabular import Layout, Tabular

_TABS = Dialect("\t", "", ".")
_BATCH = 4096


@dataclass
class _Cut:
    path: Path
    lines: array[int] = field(default_factory=lambda: array("q"))
    """For each row, its line in the file."""
    first_rows: dict[int, Row] = field(default_factory=dict)
    """Of each table, by its line."""
    caption: Row = field(default_factory=list)
    """The last comment before the first row."""
    open_since: int = 0
    """The first line of the last table, if `end` has ended others but not that one."""


@dataclass(frozen=True, kw_only=True)
class Table(Tabular, OpensCompressed, Comparator):
    comment: str = "#"
    header: bool | None = None
    """Whether the first row names the columns. By default it does if it holds no number."""
    start: str | None = None
    end: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _regex("start", self.start), _regex("end", self.end)

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        old, new = self._cut_out(baseline, context), self._cut_out(actual, context)
        if not old.lines:
            raise SymtestError(f"{display(baseline)} holds no row of a table")
        layout = Layout(_TABS, self._names(old, baseline), Policy(self, self.tolerances))
        for path in (old.path, new.path):
            refuse_vast_lines(path, _TABS.delimiter, self.encoding)
        if new.open_since and not old.open_since:
            raise self._unended(actual, new.open_since)
        found = self.compare_rows((old.path, new.path), layout, context)
        is_reordered = old.caption != new.caption and sorted(old.caption) == sorted(new.caption)
        if is_reordered and layout.header is old.caption:
            moved = Difference("the names of the columns", old.caption, new.caption, "structure")
            found = replace(found, differences=(moved, *found.differences), total=found.count + 1)
        return _by_line(found, old.lines, new.lines)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        return double_numbers(source, target) if self.given else ""

    def _names(self, cut: _Cut, path: Path) -> Row:
        first, *later = cut.first_rows.items()
        row = first[1]
        has_header = not any(map(is_number, row)) if self.header is None else self.header
        if self.header is not False and any(map(is_number, row)) and len(cut.caption) == len(row):
            return cut.caption  # As numpy and gnuplot write it.
        if not has_header:
            return [""] * len(row)
        odd = next((line for line, other in later if other != row), None)
        if odd and (self.tolerances or self.ignore or self.key_columns):
            raise SymtestError(
                "this table has other columns than the first; make `start` match only one kind",
                Location(display(path), odd),
            )
        return row

    def _cut_out(self, path: Path, context: Context) -> _Cut:
        cut = _Cut(context.new_path(".tsv"))
        with open(cut.path, "w", encoding=self.encoding, newline="\n") as file:
            is_first = False
            for number, line, starts in self._lines(path, cut, context):
                text, _, remark = line.partition(self.comment) if self.comment else (line, "", "")
                is_first |= starts
                if not (row := text.split()):
                    if not cut.lines and remark.strip():
                        cut.caption = remark.lstrip(self.comment).split()
                    continue
                if is_first:
                    cut.first_rows[number], is_first = row, False
                cut.lines.append(number)
                file.write("\t".join(row) + "\n")
        return cut

    def _lines(self, path: Path, cut: _Cut, context: Context) -> Iterator[tuple[int, str, bool]]:
        """Those of every table, each with its number and whether it is a table's first."""
        start, end = _regex("start", self.start), _regex("end", self.end)
        number = opened_at = tables = 0
        is_inside = False
        with self.open_text(path) as file:
            while lines := [line.removesuffix("\n") for line in itertools.islice(file, _BATCH)]:
                starts, ends = (
                    set(each.select(lines, context) if each else ()) for each in (start, end)
                )
                for line in lines:
                    number += 1
                    is_inside = is_inside and line not in ends
                    opens = not is_inside and (line in starts if start else number == 1)
                    if opens:
                        is_inside, opened_at, tables = True, number, tables + 1
                    if is_inside:
                        yield number, line, opens
        if start and not opened_at:
            raise SymtestError(f"start {self.start!r} matches no line of {display(path)}")
        ended = tables - 1 if is_inside else tables
        if end and not ended:
            raise self._unended(path, opened_at)
        cut.open_since = opened_at if end and is_inside else 0

    def _unended(self, path: Path, line: int) -> SymtestError:
        return SymtestError(
            f"end {self.end!r} matches no line of {display(path)} after line {line}"
        )


def _regex(option: str, pattern: str | None) -> Regex | None:
    return None if pattern is None else Regex.of_option(option, pattern)


def _by_line(found: Comparison, old: Sequence[int], new: Sequence[int]) -> Comparison:
    """With the lines of the files in place of the rows of the tables."""

    def moved(text: str, lines: Sequence[int] = old) -> str:
        def line(match: re.Match[str]) -> str:
            row = int(match[1])
            return f"line {lines[row - 1]}" if 0 < row <= len(lines) else match[0]

        return re.sub(r"\brow (\d+)", line, text)

    def difference(each: Difference) -> Difference:
        return each._replace(
            position=moved(each.position, new if each.kind == "extra_row" else old)
        )

    found = replace(
        found, differences=tuple(map(difference, found.differences)), summary=moved(found.summary)
    )

    def curve(each: Curve) -> Curve:
        # A row that only the result has lies beyond the baseline's last line.
        at = [old[min(row, len(old)) - 1] + max(row - len(old), 0) for row in each["at"]]
        return {**each, "axis": "line", "at": at}

    def plot(each: Plot) -> Plot:
        return {**each, "caption": moved(each["caption"]), "curves": [*map(curve, each["curves"])]}

    evidence = Evidence.of(found)
    return Evidence(
        fields=[{**each, "worst_at": moved(each["worst_at"])} for each in evidence.fields or ()]
        or None,
        plots=[*map(plot, evidence.plots or ())] or None,
    ).onto(found)

"""Taking lines through a check's reading and filters, and knowing where each came from."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from .._chain import Stage
from .._positions import origins


class Row(NamedTuple):
    text: str | None
    """None for a gap, which no filter sees."""
    origin: int | None
    """Its index before the sieve, unless a filter has made that unknowable."""


class Sieve(NamedTuple):
    """What both sides go through before they are compared."""

    stages: tuple[Stage, ...] = ()
    margin: str = ""
    """Characters that are free at both ends of the whole text."""
    minds_last_end: bool = True
    """Whether the last line's end counts."""
    minds_mark: bool = False
    """Whether a byte order mark counts, even where a wildcard would cover it."""

    def sift(self, lines: Sequence[str | None]) -> list[Row]:
        rows = list(map(Row, lines, itertools.count()))
        for stage in self.stages:
            rows = _through(stage, rows)
        return self._trimmed(rows) if self.margin else rows

    def _trimmed(self, rows: list[Row]) -> list[Row]:
        def is_blank(row: Row) -> bool:
            return row.text is not None and not row.text.strip(self.margin)

        for strip in (str.rstrip, str.lstrip):
            rows = list(itertools.dropwhile(is_blank, reversed(rows)))
            if rows and rows[0].text:
                rows[0] = rows[0]._replace(text=strip(rows[0].text, self.margin))
        return rows


def _through(stage: Stage, rows: list[Row]) -> list[Row]:
    places = [place for place, row in enumerate(rows) if row.text is not None]
    before = [row.text for row in rows if row.text is not None]
    after = list(stage.apply(before))
    found = origins(before, after)
    gaps = {place: row for place, row in enumerate(rows) if row.text is None}
    if found is None:
        return _block_by_block(stage, rows) if gaps else [Row(text, None) for text in after]
    kept = {
        places[n]: Row(text, rows[places[n]].origin) for n, text in zip(found, after, strict=True)
    }
    if not gaps:
        return list(kept.values())
    if stage.sorts:
        # The lines that a gap stands for may now be anywhere.
        spaced = (each for row in kept.values() for each in (row, Row(None, None)))
        return [gaps[min(gaps)], *spaced]
    if list(kept) != sorted(kept):
        return _block_by_block(stage, rows)
    return [row for _, row in sorted((kept | gaps).items())]


def _block_by_block(stage: Stage, rows: list[Row]) -> list[Row]:
    sifted: list[Row] = []
    for is_gap, run in itertools.groupby(rows, lambda row: row.text is None):
        block = list(run)
        sifted += block if is_gap else _through(stage, block)
    return sifted

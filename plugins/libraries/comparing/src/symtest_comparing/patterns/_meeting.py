"""A pattern and a text, both through the sieve, as alignment takes them."""

from functools import cache, cached_property

from ..alignment import Item, LinePattern, Step, align, fits
from ._sieve import Row, Sieve
from ._source import Lines, Source
from ._spelling import matcher


class Meeting:
    def __init__(self, source: Source, text: str, sieve: Sieve) -> None:
        self.source = source
        self.raw = Lines.of(text)
        self.wanted = sieve.sift(source.lines)
        self.seen = sieve.sift(self.raw.texts)
        self.lines = [row.text or "" for row in self.seen]
        self._pattern = cache(self._compiled)
        self._items: list[Item] = [self._item(row) for row in self.wanted]
        self.is_ended = _is_ended(self.seen, len(self.raw.texts), self.raw.is_ended)
        self.wants_end = _is_ended(self.wanted, len(source.lines), source.is_ended)
        ends_in_a_line = bool(self._items and self._items[-1])
        self.ends_differ = (
            sieve.minds_last_end and ends_in_a_line and self.is_ended != self.wants_end
        )

    @cached_property
    def holds(self) -> bool:
        return not self.ends_differ and fits(self._items, self.lines)

    @property
    def holds_for_a_part(self) -> bool:
        return bool(self._items) and fits([None, *self._items, None], self.lines)

    @property
    def is_idle(self) -> bool:
        """Nothing but gaps, which any text matches."""
        return bool(self._items) and not any(self._items)

    @cached_property
    def steps(self) -> list[Step]:
        return align(self._items, self.lines)

    def unfiltered(self, at: int) -> str:
        text, origin = self.seen[at]
        return text or "" if origin is None else self.raw.texts[origin]

    def _item(self, row: Row) -> Item:
        if row.text is None:
            return None
        as_written = None if row.origin is None else self.source.lines[row.origin]
        return self._pattern(row.text, as_written if self.source.wildcard in row.text else None)

    def _compiled(self, line: str, as_written: str | None) -> LinePattern:
        texts = line.split(self.source.wildcard)
        matches = matcher(texts)
        if as_written is None or not self._masked:
            return LinePattern("".join(texts), matches)
        # A mask may take the `ms` of `took [..]ms` from the text, where the pattern keeps it.
        matches_unmasked, masked = matcher(as_written.split(self.source.wildcard)), self._masked
        return LinePattern(
            "".join(texts),
            lambda seen: matches(seen) or (seen in masked and matches_unmasked(masked[seen])),
        )

    @cached_property
    def _masked(self) -> dict[str, str]:
        """For each line that the sieve has changed, the first that came out as it."""
        pairs = ((line, self.unfiltered(at)) for at, line in enumerate(self.lines))
        return dict(reversed([(line, raw) for line, raw in pairs if line != raw]))


def _is_ended(rows: list[Row], count: int, was_ended: bool) -> bool:
    """A last line that had no end does not count if it is filtered out."""
    return was_ended or all(row.origin not in (None, count - 1) for row in rows)

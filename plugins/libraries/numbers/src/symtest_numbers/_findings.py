"""Numbers that are scattered through a document, judged in batches."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from symtest import Comparison, Context

from ._rules import EXACT, NumberOptions
from ._spelling import pair_numbers

if TYPE_CHECKING:
    from .tally import Tally

_BATCH = 1 << 14


class Findings:
    """A Tally for documents. Numbers are exact but for the tolerance given, and numpy is imported
    only if something may differ."""

    def __init__(self, options: NumberOptions, kind: str) -> None:
        self.rule = options.over(EXACT)
        self.tolerant = options.given
        self.sees_all = options.error_analysis or bool(options.data_filter)
        """If false, the caller may pass over parts that are the same to the letter."""
        self._analyse = options.error_analysis
        self._kind = kind
        self._batch: list[tuple[str, str, str]] = []

    @cached_property
    def tally(self) -> Tally:
        from .tally import Tally

        tally = Tally(analyse=self._analyse)
        tally.sees_all = self.sees_all
        return tally

    def differ(self, position: str, expected: Any, actual: Any, kind: str) -> None:
        if self.tally.room:
            self._flush()  # Keeps the list in the order of the document.
        self.tally.differ(position, _short(expected), _short(actual), kind)

    def numbers(self, position: str, old: str, new: str) -> None:
        if self.sees_all or old != new:
            self._batch.append((old, new, position))
            if len(self._batch) >= _BATCH:
                self._flush()

    def texts(self, position: str, old: str, new: str, kind: str) -> None:
        """With a tolerance, the numbers within the texts may differ."""
        if self.tolerant and (self.sees_all or old != new) and (paired := pair_numbers(old, new)):
            for pair in zip(paired[1], paired[2], strict=True):
                self.numbers(position, *pair)
        elif old != new:
            self.differ(position, old, new, kind)

    def comparison(self, context: Context) -> Comparison:
        self._flush()
        if "tally" not in vars(self) and not self._analyse:
            return Comparison()
        found = self.tally.comparison(context)
        listed = [
            d._replace(expected=_whole(d.expected), actual=_whole(d.actual))
            for d in found.differences
        ]
        return replace(found, differences=tuple(listed))

    def _flush(self) -> None:
        if self._batch:
            old, new, positions = zip(*self._batch, strict=True)
            self._batch.clear()
            self.tally.add_words(old, new, self.rule, positions.__getitem__, kind=self._kind)


def _whole(value: Any) -> Any:
    return (
        int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53
        else value
    )


def _short(value: Any) -> Any:
    return f"{value[:300]} [...]" if isinstance(value, str) and len(value) > 300 else value

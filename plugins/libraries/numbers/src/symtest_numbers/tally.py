"""The running account of one comparison."""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from symtest import Comparison, Context, Difference
from symtest_explain import ErrorStatistics, Evidence, Series
from symtest_flags import Settings

from ._digits import exact_values
from ._digits import is_too_fine as is_too_fine
from ._errors import Array, Errors, measure, suspects
from ._plot import series
from ._rules import Rule
from ._spelling import to_float

Where = Callable[[int], str]
"""The position of the pair at an index. It is asked only about the few pairs that are reported."""

LISTED = 50
BLOCK = 1 << 15
"""Pairs judged at a time, so that the temporaries stay in the processor's cache."""


class _Worst(NamedTuple):
    error: float = -1.0
    position: str | None = None


class Tally:
    """Counts differences of every kind, lists the first, and keeps the worst errors.

    Not for two threads at once: give each its own, and `merge` them.
    """

    def __init__(self, *, analyse: bool = False) -> None:
        self.analyse = analyse
        self.sees_all = True
        """False if the caller leaves out pairs that it knows to be equal."""
        self.is_part = False
        """True if the caller has found other differences, which no tolerance would pass."""
        self.listed: list[Difference] = []
        self.total = 0
        self.numbers = 0
        self.mismatched = 0
        self.notes: list[str] = []
        """Hints for the summary of a failure."""
        self._skipped = 0
        self._default_decided = ""
        self._beyond_doubles = False
        self._sum = self._sum_of_squares = 0.0
        self._needed_rtol = self._needed_atol = 0.0
        self._default_rtol = 0.0
        self._absolute = self._relative = _Worst()
        self._series: tuple[float, Series | None] = -1.0, None
        self._scratch = np.empty((2, BLOCK))

    @property
    def room(self) -> int:
        """How many more differences will be listed."""
        return max(LISTED - len(self.listed), 0)

    def differ(self, position: str, expected: Any, actual: Any, kind: str) -> None:
        """Count a difference that is not one of numbers."""
        self.total += 1
        if self.room:
            self.listed.append(Difference(position, expected, actual, kind))

    def add(
        self,
        old: Array,
        new: Array,
        rule: Rule,
        where: Where,
        *,
        kind: str = "content",
        label: str = "",
    ) -> None:
        """Judge two flat arrays of one type and length: floats, complex, integers or Decimals.

        `label` names them in a plot.
        """
        if "rtol" not in rule.given:
            self._default_rtol = max(self._default_rtol, rule.rtol)
        wide = old.dtype
        if old.dtype.kind in "fc":
            wide = np.promote_types(old.dtype, np.float64)
        with np.errstate(all="ignore"):
            for start in range(0, len(old), BLOCK):
                left, right = (np.asarray(side[start : start + BLOCK], wide) for side in (old, new))
                self._add_block(left, right, rule, shifted(where, start), kind, label)

    def add_words(
        self,
        old: Sequence[str],
        new: Sequence[str],
        rule: Rule,
        where: Where,
        *,
        kind: str = "content",
        label: str = "",
    ) -> None:
        """Judge numbers as they were written. Where a double would lose digits, all count."""
        left, right = (np.fromiter(map(to_float, side), float, len(side)) for side in (old, new))
        lossy = np.fmax(np.abs(left), np.abs(right)) >= 2.0**53
        fine = np.flatnonzero(is_too_fine(left, right, rule)).tolist()
        lossy[[n for n in fine if old[n] != new[n]]] = True
        if not lossy.any():
            self.add(left, right, rule, where, kind=kind, label=label)
            return
        held = np.flatnonzero(~lossy)
        self.add(
            left[held], right[held], rule, lambda n: where(int(held[n])), kind=kind, label=label
        )
        rest, pairs = [], []
        for index in np.flatnonzero(lossy).tolist():
            if pair := exact_values(old[index], new[index]):
                rest.append(index)
                pairs.append(pair)
            else:
                self.differ(where(index) if self.room else "", old[index], new[index], kind)
        left, right = np.array(pairs, "O").reshape(-1, 2).T
        self.add(left, right, rule, lambda n: where(rest[n]), kind=kind, label=label)

    def _add_block(
        self, old: Array, new: Array, rule: Rule, where: Where, kind: str, label: str
    ) -> None:
        self.numbers += len(old)
        # With a filter, it also matters whether anything was compared at all.
        thorough = self.analyse or (rule.data_filter and self._skipped == self.numbers - len(old))
        # Until the verdict or the warning is settled, the user's own limit picks the suspects.
        own = None if self.total or self._default_decided else rule.without_default()
        indexes = (
            np.arange(len(old)) if thorough else suspects(old, new, own or rule, self._scratch)
        )
        if indexes is None:
            return
        everything = len(indexes) == len(old)
        errors = (
            measure(old, new, rule) if everything else measure(old[indexes], new[indexes], rule)
        )
        self._skipped += len(indexes) - int(np.count_nonzero(errors.compared))
        bad = np.flatnonzero(~errors.matches)
        counted = np.flatnonzero(errors.compared) if self.analyse else bad
        if counted.size:
            self._record_errors(errors, counted, lambda n: where(int(indexes[n])))
        if not bad.size:
            if own and (saved := np.flatnonzero(errors.exceed(own))).size:
                self._default_decided = _name_default(rule, where(int(indexes[saved[0]])))
            return
        self.mismatched += len(bad)
        self.total += len(bad)
        for index in indexes[bad[: self.room]].tolist():
            self.listed.append(
                Difference(where(index), _plain(old[index]), _plain(new[index]), kind)
            )
        distance = errors.distance[bad]
        if old.dtype.kind == "O":
            self._beyond_doubles |= any(
                old[index].is_finite() and new[index].is_finite()
                for index in indexes[bad[(distance == 0) | (distance == np.inf)]]
            )
        self._needed_atol = max(self._needed_atol, float(distance.max()))
        self._needed_rtol = max(
            self._needed_rtol, float(_ratio(distance, errors.larger[bad]).max())
        )
        if (worst := float(distance.max())) > self._series[0]:
            self._series = (
                worst,
                series(old, new, int(indexes[bad[distance.argmax()]]), rule, where, label),
            )

    def _record_errors(self, errors: Errors, counted: Array, where: Where) -> None:
        distance = errors.distance[counted]
        self._sum += float(distance.sum())
        self._sum_of_squares += float(np.square(distance).sum())

        def worse(known: _Worst, values: Array) -> _Worst:
            index = int(values.argmax())
            return (
                _Worst(float(values[index]), where(int(counted[index])))
                if values[index] > known.error
                else known
            )

        self._absolute = worse(self._absolute, distance)
        self._relative = worse(self._relative, _ratio(distance, errors.baseline[counted]))

    def merge(self, other: Tally) -> None:
        """Add what another tally saw, as if it came after all of this one."""
        self.listed += other.listed[: self.room]
        self.notes += other.notes
        self._default_decided = self._default_decided or other._default_decided
        self._beyond_doubles |= other._beyond_doubles
        for name in ("total", "numbers", "mismatched", "_skipped", "_sum", "_sum_of_squares"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        for name in ("_needed_atol", "_needed_rtol", "_default_rtol"):
            setattr(self, name, max(getattr(self, name), getattr(other, name)))
        for name in ("_absolute", "_relative", "_series"):
            setattr(
                self, name, max(getattr(self, name), getattr(other, name), key=lambda each: each[0])
            )

    def statistics(self) -> ErrorStatistics:
        """Over all compared numbers if analysing; else the errors are those of the mismatches."""
        compared = self.numbers - self._skipped
        statistics: ErrorStatistics = {
            "total_numeric_cells": compared,
            "mismatched_cells": self.mismatched,
            "max_abs_error": max(self._absolute.error, 0.0),
            "max_abs_error_at": self._absolute.position,
            "max_rel_error": max(self._relative.error, 0.0),
            "max_rel_error_at": self._relative.position,
        }
        if self.analyse:
            statistics["mean_abs_error"] = self._sum / (compared or 1)
            statistics["rms_abs_error"] = math.sqrt(self._sum_of_squares / (compared or 1))
        return statistics

    def summary(self) -> str:
        lines = []
        if self.mismatched:
            share = f" of {self.numbers:,}" if self.sees_all else ""
            noun = "value differs" if self.mismatched == 1 and not share else "values differ"
            lines = [
                f"{self.mismatched:,}{share} {noun}",
                f"worst absolute error {self._absolute.error:.3g} at {self._absolute.position}",
                f"worst relative error {self._relative.error:.3g} at {self._relative.position}",
            ]
            if self._beyond_doubles:
                lines[1:] = ["some errors are too large or too small for a double"]
            elif not math.isfinite(self._needed_atol):
                lines.append("no tolerance would pass: a NaN or an infinity is on one side only")
            else:
                rtol, atol = map(_round_up, (self._needed_rtol, self._needed_atol))
                # An rtol that suits the whole numbers would replace the default of the others.
                rtol = max(rtol, self._default_rtol)
                subject = "the numbers" if self.total > self.mismatched or self.is_part else "it"
                lines.append(f"{subject} would pass with rtol {rtol:g}, or with atol {atol:g}")
        return "\n".join([*lines, *dict.fromkeys(self.notes)]) if self.total else ""

    def comparison(self, context: Context) -> Comparison:
        if self.numbers and self._skipped == self.numbers:
            context.warn("the data filter skipped every number, so none was compared")
        if self._default_decided and not (self.total or self.is_part):
            context.warn(self._default_decided)
        if self.mismatched and self._default_rtol and Settings.of(context.case).strict:
            self.notes.append("under strict, a tolerance that you give turns the defaults off")
        evidence = Evidence(
            error_stats=self.statistics() if self.analyse or self.mismatched else None,
            series=self._series[1],
        )
        return evidence.onto(Comparison(tuple(self.listed), self.total, self.summary()))


def shifted(where: Where, offset: int) -> Where:
    return lambda index: where(offset + index)


def _name_default(rule: Rule, position: str) -> str:
    given, default = ("rtol", "atol") if "rtol" in rule.given else ("atol", "rtol")
    return (
        f"{position} is beyond {given} {getattr(rule, given):g}, and passes only by the default"
        f" {default} {getattr(rule, default):g}; set {default} too, to 0 or to what you accept"
    )


def _ratio(distance: Array, scale: Array) -> Array:
    return np.nan_to_num(np.where(distance == 0, 0, distance / scale), nan=np.inf, posinf=np.inf)


def _plain(value: Any) -> Any:
    item = value.item() if isinstance(value, np.generic) else value
    if (
        isinstance(item, decimal.Decimal)
        and str(item).lstrip("-").isdecimal()
        and item.adjusted() < 999
    ):
        return int(item)
    return item if isinstance(item, int | float) else str(item)


def _round_up(value: float) -> float:
    """To two digits, and never below a value that rounding might have made too small."""
    padded = decimal.Decimal(value) if value.is_integer() else decimal.Decimal(value * (1 + 1e-12))
    return float(decimal.Context(2, rounding=decimal.ROUND_CEILING).create_decimal(padded))

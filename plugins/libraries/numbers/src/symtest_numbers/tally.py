"""The running account of one comparison."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from symtest import Comparison, Context, Difference, Session
from symtest_explain import ErrorStatistics, Evidence, Series
from symtest_flags import Settings

from ._accounts import Account, Frontier, Worst
from ._digits import exact_values
from ._digits import is_too_fine as is_too_fine
from ._drawing import Pairs, Subject
from ._errors import (
    Array,
    Errors,
    allowance,
    largest_finite,
    measure,
    negated,
    pairwise,
    ratio,
    suspects,
    widened,
)
from ._hints import hints
from ._passes import Mismatch, Pass
from ._places import Along
from ._places import Grid as Grid
from ._places import Where as Where
from ._places import picked as picked
from ._places import shifted as shifted
from ._plots import Plots, subjects
from ._rules import Rule
from ._series import series
from ._spelling import to_float
from ._statistics import Statistics
from ._summary import field_differences, field_lines, name_default, other_lines, plain_number

if TYPE_CHECKING:
    from ._survey import Measures

LISTED = 50
BLOCK = 1 << 15
"""Pairs judged at a time, so that the temporaries stay in the processor's cache."""


class Block(NamedTuple):
    """Pairs from one field, widened to one type."""

    old: Array
    new: Array
    rule: Rule
    where: Where
    kind: str
    label: str
    narrow: np.dtype[Any]
    """The narrower of the types that they had."""


class Tally:
    """Counts differences of every kind, lists the first, and keeps an account of each field.

    Not for two threads at once: give each its own, and `merge` them.
    """

    def __init__(self, *, analyse: bool = False, within: Pass | None = None) -> None:
        within = within or Pass(analyse=analyse)
        self.analyse = analyse
        self.wants_all = within.wants_all
        self.reports = within.stage in ("only", "thorough")
        """If false, all that is asked is a verdict, or the measures of each field."""
        self.sees_all = True
        """False if the caller leaves out pairs that it knows to be equal."""
        self.is_part = False
        """True if the caller has found other differences, which no tolerance would pass."""
        self.knows_fields = True
        """False if the caller has given several fields one label."""
        self.positions_name_fields = False
        self.listed: list[Difference] = []
        self.total = 0
        self.numbers = 0
        self.mismatched = 0
        self.otherwise: Counter[str] = Counter()
        """For each field, its differences that are not of numbers."""
        self.notes: list[str] = []
        """Hints for the summary of a failure."""
        self.measures: Mapping[str, Measures] = within.measures or {}
        self.plots: Plots | None = None
        """Once these are started, the numbers come again, and nothing more is counted."""
        self.parents: dict[str, str] = {}
        """For a field that is a part of another: the one in whose plot it belongs."""
        self._stage = within.stage
        self._accounts: dict[str, Account] = {}
        self._frontier = Frontier()
        self._skipped = 0
        self._default_decided = ""
        self._beyond_doubles = False
        self._statistics = Statistics()
        self._series: tuple[tuple[float, ...], Series | None] = (), None
        self._scratch = np.empty((2, BLOCK))

    @property
    def room(self) -> int:
        """How many more differences will be listed."""
        return 0 if self.plots else max(LISTED - len(self.listed), 0)

    def differ(self, position: str, expected: Any, actual: Any, kind: str, label: str = "") -> None:
        """Count a difference that is not one of numbers. `label` is the name of its field."""
        if self.room:
            self.listed.append(Difference(position, expected, actual, kind))
        self.count_unlisted(1, label)

    def count_unlisted(self, count: int, label: str = "") -> None:
        if self.plots:
            return
        self.total += count
        if label and count:
            self.otherwise[label] += count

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
        """Judge two flat arrays of one kind and length: floats, complex, integers or Decimals.

        `label` is the name of their field.
        """
        if self.passes_over(label, where):
            return
        wide, narrow = widened(old.dtype, new.dtype), np.dtype(float)
        if wide.kind in "fc":
            narrow = min(old.dtype, new.dtype, key=lambda each: each.itemsize).newbyteorder("=")
        with np.errstate(all="ignore"):
            for start in range(0, len(old), BLOCK):
                left, right = (np.asarray(side[start : start + BLOCK], wide) for side in (old, new))
                self._add_block(
                    Block(left, right, rule, shifted(where, start), kind, label, narrow)
                )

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
        import fastnumbers

        left, right = (fastnumbers.try_array(side, on_fail=to_float) for side in (old, new))
        lossy = np.fmax(np.abs(left), np.abs(right)) >= 2.0**53
        fine = np.flatnonzero(is_too_fine(left, right, rule)).tolist()
        lossy[[n for n in fine if old[n] != new[n]]] = True
        if not lossy.any():
            self.add(left, right, rule, where, kind=kind, label=label)
            return
        held = np.flatnonzero(~lossy)
        self.add(left[held], right[held], rule, picked(where, held), kind=kind, label=label)
        rest, pairs = [], []
        for index in np.flatnonzero(lossy).tolist():
            if pair := exact_values(old[index], new[index]):
                rest.append(index)
                pairs.append(pair)
            else:
                self.differ(where(index) if self.room else "", old[index], new[index], kind)
        left, right = np.array(pairs, "O").reshape(-1, 2).T
        self.add(left, right, rule, picked(where, np.array(rest, int)), kind=kind, label=label)

    def _add_block(self, block: Block) -> None:
        known = self.measures.get(block.label)
        if known and block.rule.sign_is_free and known.is_negated:
            block = block._replace(new=negated(block.new))
        rule = pairwise(block.rule, known.scale if known else 0.0)
        if self.plots:
            field = self.parents.get(block.label, block.label)
            self.plots.add(field, Pairs(block.old, block.new, rule, block.narrow), block.where)
            return
        self.numbers += len(block.old)
        account = self._account(block)
        # Until the verdict or the warning is settled, the user's own limit picks the suspects.
        own = None if self.total or self._default_decided else rule.without_default()
        if (indexes := self._suspects(block, own or rule)) is None:
            return
        everything = len(indexes) == len(block.old)
        old, new = block[:2] if everything else (block.old[indexes], block.new[indexes])
        errors, where = measure(old, new, rule, block.narrow), picked(block.where, indexes)
        self._skipped += len(indexes) - int(np.count_nonzero(errors.compared))
        bad = np.flatnonzero(~errors.matches)
        counted = np.flatnonzero(errors.compared) if self.analyse else bad
        if bad.size and self._stage == "quick":
            raise Mismatch
        if counted.size:
            self._statistics.add(errors, counted, where)
        if self._stage != "quick":
            self._record_needs(account, block.rule, errors, where)
        if bad.size:
            self._record_mismatches(account, block._replace(rule=rule), errors, indexes, bad)
        elif own and (saved := np.flatnonzero(errors.exceed(own))).size:
            self._default_decided = name_default(rule, where(int(saved[0])))

    def _account(self, block: Block) -> Account:
        if not (account := self._accounts.get(block.label)):
            account = self._accounts[block.label] = Account(block.label, block.rule)
            if known := self.measures.get(block.label):
                account.is_negated = block.rule.sign_is_free and known.is_negated
        account.numbers += len(block.old)
        if self._stage == "thorough":
            account.scale = max(account.scale, largest_finite(block.old))
        if block.rule.norm and not account.is_norm_judged:
            self._judge_norm(account, block.rule)
        elif account.rule.reach in ("limits", "none"):
            account.rule = block.rule  # The rule for whole numbers says least about a field.
        return account

    def _judge_norm(self, account: Account, rule: Rule) -> None:
        account.rule, account.is_norm_judged = rule, True
        known, is_negated = self.measures[account.name], account.is_negated
        worst = known.of_norm(rule, is_negated)
        place = f"the {rule.norm} norm of {account.name}"
        account.needs(worst.relative, worst.error)
        self._frontier.add(np.array([worst.relative]), np.array([worst.error]))
        if worst.excess > 1:
            if self._stage == "quick":
                raise Mismatch
            account.note(worst)
            allowed = f"a difference of at most {worst.error / worst.excess:.3g}"
            self.differ(place, allowed, worst.error, "norm")
        elif (own := rule.without_default()) and known.of_norm(own, is_negated).excess > 1:
            self._default_decided = self._default_decided or name_default(rule, place)

    def _suspects(self, block: Block, rule: Rule) -> Array | None:
        # With a filter, it also matters whether anything was compared at all.
        if self.analyse or (rule.data_filter and self._skipped == self.numbers - len(block.old)):
            return np.arange(len(block.old))
        # A hint must also pass the pairs that match now, so a thorough pass clears only equal ones.
        clearing = Rule(0.0, 0.0) if self._stage == "thorough" else rule
        return suspects(block.old, block.new, clearing, self._scratch)

    def _record_needs(self, account: Account, rule: Rule, errors: Errors, where: Where) -> None:
        counted = ~errors.matches if rule.norm else errors.compared & (errors.distance > 0)
        if not counted.any():
            return
        distance = errors.distance[counted]
        relative = ratio(distance, errors.larger[counted])
        account.needs(float(relative.max()), float(distance.max()))
        account.has_unequal_whole |= rule.reach == "limits"
        account.has_unequal_exact |= rule.reach == "none"
        self._frontier.add(relative, distance)
        # What the user's tolerance passes now is their own choice.
        failing = np.where(errors.matches[counted], 0, relative)
        self._frontier.add_gross(
            failing, errors.larger[counted], picked(where, np.flatnonzero(counted))
        )

    def _record_mismatches(
        self, account: Account, block: Block, errors: Errors, indexes: Array, bad: Array
    ) -> None:
        """`errors` are those of the block's pairs at `indexes`, and `bad` counts among those."""
        old, new, where, places = block.old, block.new, block.where, indexes[bad]
        account.mismatched += len(bad)
        self.mismatched += len(bad)
        self.total += len(bad)
        for index in places[: self.room].tolist():
            values = plain_number(old[index]), plain_number(new[index])
            self.listed.append(Difference(where(index), *values, block.kind))
        distance = errors.distance[bad]
        if old.dtype.kind == "O":
            self._beyond_doubles |= any(
                old[index].is_finite() and new[index].is_finite()
                for index in places[(distance == 0) | (distance == np.inf)]
            )
        excess = ratio(distance, allowance(errors.larger[bad], block.rule, block.narrow))
        at = int(np.where(excess == excess.max(), distance, -1).argmax())
        relative = ratio(distance[[at]], errors.baseline[bad[[at]]])[0]
        worst = Worst(
            float(excess[at]), float(distance[at]), float(relative), where(int(places[at]))
        )
        if isinstance(where, Grid) and len(where.shape) > 1:
            axes = where.indexes(places)
            worst = worst._replace(indexes=tuple(int(axis[at]) for axis in axes))
            account.enclose(tuple((int(axis.min()), int(axis.max())) for axis in axes))
        account.note(worst)
        if account.worst is worst and account.severity > self._series[0]:
            plot = series(old, new, int(places[at]), block.rule, where, block.label)
            self._series = account.severity, plot

    def merge(self, other: Tally) -> None:
        """Add what another tally saw, as if it came after all of this one."""
        self.listed += other.listed[: max(LISTED - len(self.listed), 0)]
        self.notes += other.notes
        self._default_decided = self._default_decided or other._default_decided
        self._beyond_doubles |= other._beyond_doubles
        for name in ("total", "numbers", "mismatched", "_skipped"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.otherwise += other.otherwise
        self._frontier.merge(other._frontier)
        for name, account in other._accounts.items():
            self._accounts.setdefault(name, Account(name, account.rule)).merge(account)
        self._statistics.merge(other._statistics)
        self._series = max(self._series, other._series, key=lambda each: each[0])
        if other.plots:
            self.plots = other.plots.after(self.plots)

    def start_plots(self, session: Session) -> bool:
        """Whether there is anything to draw. If so, the caller gives every number once more."""
        if wanted := self._subjects():
            self.plots = Plots(wanted, session)
        return bool(wanted)

    def _subjects(self) -> dict[str, Subject]:
        names_places = not self.positions_name_fields
        return subjects(self._accounts, self._failed(), self.otherwise, self.parents, names_places)

    def passes_over(self, label: str, where: Where | None = None) -> bool:
        """Whether the caller may leave this field out, since it gets no plot."""
        return bool(self.plots and not self.plots.wants(self.parents.get(label, label), where))

    def along(self, where: Where, axis: str, at: Sequence[int], *, leads: bool = False) -> Where:
        """The same places, and for a plot where each lies on an axis, such as its row."""
        return Along(where, axis, np.asarray(at), leads=leads) if self.plots else where

    def statistics(self) -> ErrorStatistics:
        """Over all compared numbers if analysing; else the errors are those of the mismatches."""
        compared = self.numbers - self._skipped
        return self._statistics.report(compared, self.mismatched, with_means=self.analyse)

    def _failed(self) -> list[Account]:
        failed = (account for account in self._accounts.values() if account.worst)
        return sorted(failed, key=lambda account: account.severity, reverse=True)

    def summary(self) -> str:
        lines = []
        if failed := self._failed():
            lines = [
                self._headline(len(failed)),
                *field_lines(
                    failed, has_counts=self.sees_all, names_places=not self.positions_name_fields
                ),
            ]
        if self.otherwise and self.total > 1:
            lines += other_lines(self.otherwise)
        if failed:
            lines += self._hints()
        return "\n".join([*lines, *dict.fromkeys(self.notes)]) if self.total else ""

    def _headline(self, fields: int) -> str:
        share = f" of {self.numbers:,}" if self.sees_all else ""
        noun = "value differs" if self.mismatched == 1 and not share else "values differ"
        count = f"{self.mismatched:,}{share} {noun}"
        if fields == 1:
            return f"{count if self.mismatched else '1 field differs'}; the worst place:"
        count = f"{count}, in {fields:,} fields" if self.mismatched else f"{fields:,} fields differ"
        return f"{count}; the worst place of each:"

    def _hints(self) -> list[str]:
        if self._beyond_doubles:
            return ["some errors are too large or too small for a double"]
        norms = sum(each.kind == "norm" for each in self.listed)
        subject = "the numbers" if self.total > self.mismatched + norms or self.is_part else "it"
        is_complete = self._stage == "thorough" and self.sees_all and self.knows_fields
        return hints([*self._accounts.values()], self._frontier if is_complete else None, subject)

    def comparison(self, context: Context) -> Comparison:
        if self.numbers and self._skipped == self.numbers:
            context.warn("the data filter skipped every number, so none was compared")
        if self._default_decided and not (self.total or self.is_part):
            context.warn(self._default_decided)
        failed = self._failed()
        has_default = any(each.rule.rtol and "rtol" not in each.rule.given for each in failed)
        if has_default and Settings.of(context.case).strict:
            self.notes.append("under strict, a tolerance that you give turns the defaults off")
        evidence = Evidence(
            error_stats=self.statistics() if self.analyse or self.mismatched else None,
            series=self._series[1],
            fields=field_differences(failed) or None,
        )
        if self.plots:
            evidence = self.plots.onto(evidence, [*self._subjects()])
        return evidence.onto(Comparison(tuple(self.listed), self.total, self.summary()))

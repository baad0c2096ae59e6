"""Numbers that are scattered through a document, judged in batches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from symtest import Comparison, Context, SymtestError

from ._passes import Pass, in_passes
from ._policy import Policy
from ._rules import EXACT, FieldOptions, NumberOptions, Rules
from ._spelling import is_number, pair_numbers

if TYPE_CHECKING:
    from .tally import Tally, Where

_T = TypeVar("_T")
_BATCH = 1 << 16
MOST_FIELDS = 5000
"""Unless a tolerance goes by field, further fields are counted as one, which is much quicker."""


class FieldName(NamedTuple):
    label: str = ""
    aliases: tuple[str, ...] = ()
    """What else a pattern may call it, widest first."""

    @property
    def names(self) -> tuple[str, ...]:
        return *self.aliases, self.label


_UNNAMED = FieldName()
_OTHERS = FieldName("further fields")


class Findings:
    """A Tally for documents. Numbers are exact but for the tolerance given, and numpy is imported
    only if something may differ."""

    def __init__(
        self,
        options: NumberOptions,
        kind: str,
        *,
        within: Pass | None = None,
        policy: Policy | None = None,
        is_mixed: bool = False,
    ) -> None:
        """`is_mixed` says that the whole numbers in a field may be labels."""
        self._pass = within or Pass(analyse=options.error_analysis)
        self._policy = policy or Policy(options, {}, limits_reach_whole=True)
        self.rule = options.over(EXACT)
        self.tolerant = options.given or bool(self._policy.ignore)
        self._goes_by_field = bool(self._policy.tolerances or self._policy.ignore) or (
            isinstance(options, FieldOptions) and options.needs_survey
        )
        self.sees_all = self._pass.wants_all or self._goes_by_field or bool(options.data_filter)
        """If false, the caller may pass over parts that are the same, and need name no field."""
        self._kind = kind
        self._is_mixed = is_mixed
        self._rules: dict[FieldName, Rules | None] = {}
        self._batch: dict[FieldName, list[tuple[str, str, str, int]]] = {}
        self._held = self._ignored = self._judged = 0

    @classmethod
    def in_passes(
        cls,
        read: Callable[[Findings], _T],
        options: FieldOptions,
        kind: str,
        context: Context,
        *,
        ignore: Sequence[str] = (),
        is_mixed: bool = False,
    ) -> _T:
        """Call `read` as often as the options need. `ignore` holds globs of fields."""
        policy = Policy(options, options.tolerances, ignore, limits_reach_whole=True)
        # Only a survey can tell whether `u[m]` is some field's name, or a glob.
        may_be_a_name = any("[" in pattern for pattern in (*options.tolerances, *ignore))
        return in_passes(
            lambda each: read(cls(options, kind, within=each, policy=policy, is_mixed=is_mixed)),
            context,
            analyse=options.error_analysis,
            survey=options.needs_survey or may_be_a_name,
        )

    @cached_property
    def tally(self) -> Tally:
        tally = self._pass.tally
        tally.sees_all = self.sees_all
        tally.positions_name_fields = True
        return tally

    @property
    def differs(self) -> bool:
        self._flush()
        return "tally" in vars(self) and bool(self.tally.total)

    @property
    def is_plotting(self) -> bool:
        return self._pass.has_tally and bool(self._pass.tally.plots)

    def unpaired(self, old: str, new: str, field: FieldName) -> None:
        """Texts whose numbers could not be paired. A plot still shows them, word by word."""
        if self.is_plotting:
            for pair in zip_longest(old.split(), new.split(), fillvalue=""):
                if any(map(is_number, pair)):
                    left, right = (word if is_number(word) else "nan" for word in pair)
                    self.numbers("", left, right, field)

    def differ(self, position: str, expected: Any, actual: Any, kind: str) -> None:
        if self.tally.room:
            self._flush()  # Keeps the list in the order of the document.
        self.tally.differ(position, _short(expected), _short(actual), kind)

    def numbers(self, position: str, old: str, new: str, field: FieldName = _UNNAMED) -> None:
        if self.sees_all or old != new:
            if field not in self._batch:
                field = self.counted_as(field)
            self._batch.setdefault(field, []).append((old, new, position, self._held))
            self._held += 1
            if self._held >= _BATCH:
                self._flush()

    def texts(
        self, position: str, old: str, new: str, kind: str, field: FieldName = _UNNAMED
    ) -> None:
        """With a tolerance, the numbers within the texts may differ."""
        if self.tolerant and (self.sees_all or old != new) and (paired := pair_numbers(old, new)):
            for pair in zip(paired[1], paired[2], strict=True):
                self.numbers(position, *pair, field)
        elif old != new:
            self.differ(position, old, new, kind)
            self.unpaired(old, new, field)

    def counted_as(self, field: FieldName) -> FieldName:
        if field in self._rules:
            return field
        if len(self._rules) >= MOST_FIELDS and not self._goes_by_field:
            field, self.tally.knows_fields = _OTHERS, False
        self._policy.learn(field.names)
        is_ignored = self._policy.ignores(field.names)
        self._rules[field] = None if is_ignored else self._policy.rules(field.names)
        return field

    def run_of_numbers(
        self, old: Sequence[str], new: Sequence[str], where: Where, field: FieldName = _UNNAMED
    ) -> None:
        """Many pairs of one field, judged at once."""
        from .written import add_written

        field = self.counted_as(field)
        if rules := self._rules[field]:
            self._judged += len(old)
            label, is_mixed = field.label, self._is_mixed
            add_written(
                self.tally, old, new, rules, where, kind=self._kind, label=label, is_mixed=is_mixed
            )
        else:
            self._ignored += len(old)

    def comparison(self, context: Context) -> Comparison:
        if self._pass.stage != "survey" and (self._policy.tolerances or self._policy.ignore):
            names = {name for field in self._rules for name in field.names}
            is_whole = not (self.differs or self.tally.is_part)
            self._policy.report_unused(context, strict=is_whole, names=names)
            if is_whole and self._ignored and not self._judged:
                raise SymtestError("'ignore' leaves no number to compare")
        self._flush()
        if "tally" not in vars(self) and not self._pass.analyse:
            return Comparison()
        found = self.tally.comparison(context)
        listed = [
            d._replace(expected=_whole(d.expected), actual=_whole(d.actual))
            for d in found.differences
        ]
        return replace(found, differences=tuple(listed))

    def _flush(self) -> None:
        if not self._batch:
            return
        batch, self._batch, self._held = self._batch, {}, 0
        listed, known = self.tally.listed, len(self.tally.listed)
        for field, pairs in batch.items():
            old, new, positions, _ = zip(*pairs, strict=True)
            self.run_of_numbers(old, new, positions.__getitem__, field)
        if len(listed) > known:
            turns = {pair[2]: pair[3] for pairs in batch.values() for pair in pairs}
            listed[known:] = sorted(listed[known:], key=lambda each: turns.get(each.position, -1))


def _whole(value: Any) -> Any:
    return (
        int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53
        else value
    )


def _short(value: Any) -> Any:
    return f"{value[:300]} [...]" if isinstance(value, str) and len(value) > 300 else value

"""What users may say about numbers.

Finite a and b match when |a - b| <= max(rtol * max(|a|, |b|), atol). NaN matches only NaN, and an
infinity only itself. A data filter is an optional `abs`, one of `> >= < <= ==`, and a number.

A field is a named array of numbers, such as a column. `scale_tol`, `norm` and `sign` ask about a
field as a whole.
"""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from symtest import SymtestError

from ._spelling import DECIMAL

Norm = Literal["l1", "l2", "max"]
Reach = Literal["all", "limits", "none", "named"]
"""How much of a comparison's own tolerance reaches some numbers: all of it, only `rtol` and
`atol`, or none. Or else `tolerances` names their field."""

_OPERATORS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
}


class DataFilter(NamedTuple):
    magnitude: bool
    operator: str
    limit: float
    either: bool = False
    """Skip a pair when either side fails the filter, not only when both do."""

    @classmethod
    def parse(cls, text: str, *, either: bool = False) -> DataFilter:
        match = re.fullmatch(rf"((?i:abs))?([<>]=?|==)({DECIMAL})", "".join(text.split()))
        if not match:
            raise SymtestError(f"malformed data filter {text!r}; write one like 'abs>1e-6'")
        return cls(bool(match[1]), match[2], float(match[3]), either)

    def keeps(self, values: Any) -> Any:
        """Works on one number or an array."""
        return _OPERATORS[self.operator](abs(values) if self.magnitude else values, self.limit)


class Rule(NamedTuple):
    """A tolerance with nothing left open."""

    rtol: float
    atol: float
    data_filter: DataFilter | None = None
    given: frozenset[str] = frozenset()
    """Which of `rtol` and `atol` the user chose."""
    scale_tol: float = 0.0
    ulps: int = 0
    norm: Norm | None = None
    sign_is_free: bool = False
    reach: Reach = "all"

    @property
    def is_exact(self) -> bool:
        return not (self.rtol or self.atol or self.scale_tol or self.ulps)

    def without_default(self) -> Rule | None:
        """If the user chose one limit and a default supplies the other: that one limit alone."""
        if self.given == {"rtol"} and self.atol:
            return self._replace(atol=0.0)
        if self.given == {"atol"} and self.rtol:
            return self._replace(rtol=0.0)
        return None


USUAL = Rule(1e-5, 1e-8)
EXACT = Rule(0.0, 0.0)


class Rules(NamedTuple):
    """The tolerances of a field that is written as text."""

    real: Rule
    whole: Rule
    """For two numbers that are both written as integers."""

    @property
    def tell_whole_apart(self) -> bool:
        """Whether the two may give different verdicts on a pair of integers."""
        real, whole = (
            (rule.rtol, math.floor(rule.atol), rule.scale_tol, rule.ulps, rule.norm)
            for rule in self
        )
        return real != whole or self.real.sign_is_free != self.whole.sign_is_free


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """What the user gave; the rest comes from a wider scope."""

    rtol: float | None = None
    atol: float | None = None
    data_filter: str | None = None
    filter_mode: Literal["both", "either"] | None = None

    def __post_init__(self) -> None:
        getattr(super(), "__post_init__", lambda: None)()
        for name in ("rtol", "atol"):
            if (value := getattr(self, name)) is not None and not 0 <= value < math.inf:
                raise SymtestError(f"{name} must be a finite number, 0 or more")
        self.over(EXACT)

    @property
    def given(self) -> bool:
        return self.rtol is not None or self.atol is not None or bool(self.data_filter)

    def over(self, wider: Rule) -> Rule:
        data_filter = wider.data_filter
        if self.data_filter:
            data_filter = DataFilter.parse(
                self.data_filter, either=bool(data_filter and data_filter.either)
            )
        if data_filter and self.filter_mode:
            data_filter = data_filter._replace(either=self.filter_mode == "either")
        given = {name for name in ("rtol", "atol") if getattr(self, name) is not None}
        return wider._replace(
            rtol=wider.rtol if self.rtol is None else self.rtol,
            atol=wider.atol if self.atol is None else self.atol,
            data_filter=data_filter,
            given=wider.given | given,
        )


@dataclass(frozen=True, kw_only=True)
class NumberOptions(Tolerance):
    """List it before other option classes among a comparator's bases."""

    error_analysis: bool = False
    """Gather statistics over all numbers, not only those that differ."""


@dataclass(frozen=True, kw_only=True)
class FieldTolerance(Tolerance):
    """The tolerance of a comparator that knows its numbers by field."""

    scale_tol: float | None = None
    ulps: int | None = None
    norm: Norm | None = None
    sign: Literal["free", "fixed"] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scale_tol is not None and not 0 <= self.scale_tol < math.inf:
            raise SymtestError("scale_tol must be a finite number, 0 or more")
        if self.ulps is not None and not 0 <= self.ulps < 2**62:
            raise SymtestError("ulps must be 0 or more, and below 2^62")
        if self.norm and self._widens_pairs:
            raise SymtestError("norm judges a field by rtol and atol, not by scale_tol or ulps")

    @property
    def _widens_pairs(self) -> bool:
        return self.scale_tol is not None or self.ulps is not None

    @property
    def given(self) -> bool:
        return super().given or self._widens_pairs or bool(self.norm or self.sign)

    @property
    def needs_survey(self) -> bool:
        """Whether a pair can be judged only once its whole field has been seen."""
        return bool(self.scale_tol or self.norm or self.sign == "free")

    def over(self, wider: Rule) -> Rule:
        rule = super().over(wider)
        if self.sign:
            rule = rule._replace(sign_is_free=self.sign == "free")
        if self.norm:
            return rule._replace(norm=self.norm, scale_tol=0.0, ulps=0)
        if not self._widens_pairs:
            return rule
        # A default would pass what these are meant to catch.
        return rule._replace(
            rtol=rule.rtol if "rtol" in rule.given else 0.0,
            atol=rule.atol if "atol" in rule.given else 0.0,
            scale_tol=rule.scale_tol if self.scale_tol is None else self.scale_tol,
            ulps=rule.ulps if self.ulps is None else self.ulps,
            norm=None,
        )


@dataclass(frozen=True, kw_only=True)
class FieldOptions(FieldTolerance, NumberOptions):
    """List it before other option classes among a comparator's bases."""

    tolerances: Mapping[str, FieldTolerance] = field(default_factory=dict)

    @property
    def given(self) -> bool:
        return super().given or bool(self.tolerances)

    @property
    def needs_survey(self) -> bool:
        own = (each for each in self.tolerances.values() if isinstance(each, FieldTolerance))
        return super().needs_survey or any(each.needs_survey for each in own)

"""What users may say about numbers.

Finite a and b match when |a - b| <= max(rtol * max(|a|, |b|), atol). NaN matches only NaN, and an
infinity only itself. A data filter is an optional `abs`, one of `> >= < <= ==`, and a number.
"""

from __future__ import annotations

import math
import operator
import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from symtest import SymtestError

from ._spelling import DECIMAL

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

    def without_default(self) -> Rule | None:
        """If the user chose one limit and a default supplies the other: that one limit alone."""
        if self.given == {"rtol"} and self.atol:
            return self._replace(atol=0.0)
        if self.given == {"atol"} and self.rtol:
            return self._replace(rtol=0.0)
        return None


USUAL = Rule(1e-5, 1e-8)
EXACT = Rule(0.0, 0.0)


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
        return Rule(
            wider.rtol if self.rtol is None else self.rtol,
            wider.atol if self.atol is None else self.atol,
            data_filter,
            wider.given | {name for name in ("rtol", "atol") if getattr(self, name) is not None},
        )


@dataclass(frozen=True, kw_only=True)
class NumberOptions(Tolerance):
    """List it before other option classes among a comparator's bases."""

    error_analysis: bool = False
    """Gather statistics over all numbers, not only those that differ."""

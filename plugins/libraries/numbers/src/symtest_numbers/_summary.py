"""The words for each field that differs."""

from __future__ import annotations

import decimal
import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from symtest_explain import FieldDifference

from ._accounts import Account
from ._rules import Rule

_IN_FULL = 20
_NAMED = 1000


def field_lines(failed: Sequence[Account], *, has_counts: bool, names_places: bool) -> list[str]:
    """The worst in full, and the rest by name. `names_places` puts a name before a position."""
    lines = [field_line(each, has_counts, names_places) for each in failed[:_IN_FULL]]
    if rest := [each.name for each in failed[_IN_FULL:]]:
        lines += _listed("also", rest)
    return [f"  {line}" for line in lines]


def other_lines(counts: Counter[str]) -> list[str]:
    """The fields that differ in text, shape or presence."""
    names = [f"{name} ({count:,})" for name, count in counts.most_common()]
    return _listed("differences that no tolerance covers", names)


def _listed(heading: str, names: Sequence[str]) -> list[str]:
    more = f", and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    text = f"{heading}: {', '.join(names[:_NAMED])}{more}"
    return textwrap.wrap(text, 96, break_long_words=False, break_on_hyphens=False)


def field_line(account: Account, has_counts: bool, names_places: bool) -> str:
    worst = account.worst
    assert worst
    place = worst.position
    if names_places and account.name and not place.endswith(account.name):
        place = f"{account.name}, {place}"
    error = f"{worst.error:.3g}"
    if math.isfinite(worst.relative):
        error += f" ({worst.relative:.2g} of the baseline)"
    if math.isfinite(worst.excess):
        times = f"{worst.excess:,.0f}" if 100 <= worst.excess < 1e9 else f"{worst.excess:.3g}"
        error += f", {times} times the tolerance"
    sign = ", even negated" if account.is_negated else ""
    if worst.is_of_norm:
        return f"{place}: the {account.rule.norm} norm of the difference is {error}{sign}"
    off = f"off by {error}" if math.isfinite(worst.error) else "no finite difference"
    count = f"{account.mismatched:,}" + (f" of {account.numbers:,}" if has_counts else "")
    line = f"{place}: {off}{sign}; {count} {'differs' if account.mismatched == 1 else 'differ'}"
    if len(account.box) > 1 and account.mismatched > 1:
        spans = (f"{first}..{last}" if first < last else str(first) for first, last in account.box)
        line += f", within [{', '.join(spans)}]"
    return line


def field_differences(failed: Sequence[Account]) -> list[FieldDifference]:
    return [
        {
            "name": each.name,
            "mismatched": each.mismatched,
            "worst_at": each.worst.position,
            "error": each.worst.error,
            "error_over_tolerance": each.worst.excess,
            "box": [list(span) for span in each.box],
        }
        for each in failed[:_NAMED]
        if each.worst
    ]


def name_default(rule: Rule, position: str) -> str:
    given, default = ("rtol", "atol") if "rtol" in rule.given else ("atol", "rtol")
    return (
        f"{position} is beyond {given} {getattr(rule, given):g}, and passes only by the default"
        f" {default} {getattr(rule, default):g}; set {default} too, to 0 or to what you accept"
    )


def plain_number(value: Any) -> Any:
    item = value.item() if isinstance(value, np.generic) else value
    if (
        isinstance(item, decimal.Decimal)
        and str(item).lstrip("-").isdecimal()
        and item.adjusted() < 999
    ):
        return int(item)
    return item if isinstance(item, int | float) else str(item)

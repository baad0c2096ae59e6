from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

_ROUNDING_NOISE = 1e-3
_NEAR_ZERO = 1e-9
_MARGIN = 10
ALARMING = "errors?|fail(ed|ure)?|panic|fatal|exception|warning"


class Unexplained(Exception):
    """Something varies that should not be masked, or that no mask would cover narrowly."""


@dataclass
class Cure:
    filters: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.filters or self.options)

    def __str__(self) -> str:
        options = [f"{key} {value}" for key, value in self.options.items()]
        return "; ".join([*(f"filter {each}" for each in self.filters), *options])


def tolerance(values: Sequence[float]) -> dict[str, float] | None:
    """For one number's values in each run; None unless they differ by rounding alone."""
    spread, size = max(values) - min(values), max(map(abs, values))
    if not 0 < spread < math.inf or all(float(value).is_integer() for value in values):
        return None
    # A clock or a counter also changes little between runs, but it never turns back.
    if size > 1e9 and list(values) == sorted(values):
        return None
    if spread <= _ROUNDING_NOISE * size:
        return {"rtol": _round_up(spread / size)}
    return {"atol": _round_up(spread)} if size < _NEAR_ZERO else None


def is_flake(values: Sequence[object]) -> bool:
    """A value that flips between two, or tells of trouble, is a result and not noise."""
    texts = {str(value) for value in values}
    # A time, or a hash of one, may change only once a second.
    is_time = all(
        re.search(r"\d\d:\d\d|\d{10}|\b(?=\d*[a-f])[0-9a-f]{7,}\b", text) for text in texts
    )
    return (len(texts) < 3 and not is_time) or any(
        re.search(rf"\b(?:{ALARMING})\b", text, re.I) for text in texts
    )


def hides_a_count(rtol: float, texts: Iterable[str]) -> bool:
    """A tolerance holds for a whole file, and must not pass a steady count that is off by one."""
    counts = [set(re.findall(r"(?<![\w.])\d{1,30}(?![\w.])", text)) for text in texts]
    return any(int(count) * rtol >= 0.5 for count in set.intersection(*counts))


def widen(options: dict[str, Any], limits: Mapping[str, float]) -> None:
    for key, limit in limits.items():
        options[key] = max(limit, options.get(key, 0))


def _round_up(error: float) -> float:
    return float(f"1e{math.ceil(math.log10(error * _MARGIN))}")

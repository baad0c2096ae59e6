"""Small values that every format spells the same way."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symtest import SymtestError

_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_PART = rf"([0-9]+\.?[0-9]*|\.[0-9]+)({'|'.join(_SECONDS)})"
SUGGESTIONS = 10
"""Finding the nearest name reads them all, so only the first few mistakes get one."""


def duration(text: str) -> float:
    """Seconds, from Go's notation: `300ms`, `1.5s`, `1m30s` or `0`."""
    if len(text) > 100 or not re.fullmatch(rf"\+?(0|({_PART})+)", text):
        raise SymtestError(f"{text[:40]!r} is not a duration; write one like 300ms, 5s or 1m30s")
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_PART, text))


def trailing_duration(
    words: tuple[str, ...], keyword: str, default: float
) -> tuple[tuple[str, ...], float]:
    """The words without a closing `KEYWORD DURATION`, and its seconds."""
    return (words[:-2], duration(words[-1])) if words[-2:-1] == (keyword,) else (words, default)


def nearest(word: object, choices: Iterable[str]) -> str | None:
    """The choice that a misspelt word most likely means, as `symtest.unknown` would suggest."""
    import difflib

    folded = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(str(word).strip().lower(), folded, 1)
    return folded[close[0]] if close else None

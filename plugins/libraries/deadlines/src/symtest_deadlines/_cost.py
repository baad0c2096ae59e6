"""An upper bound on the work of a backtracking search, from the pattern's shape alone.

It may be far too high, which only sends the match to another process. It must never be too low,
so whatever is not known here counts as endless.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

_ENDLESS = 1e30
_REPEATS = {"MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT"}
_SINGLE_STEPS = {"LITERAL", "NOT_LITERAL", "ANY", "AT", "FAILURE"}


class _Cost(NamedTuple):
    ways: float
    """In which a part can match at one place. What follows it is tried once for each."""
    steps: float
    """To try them all."""


@lru_cache(maxsize=4096)
def most_steps(pattern: str, flags: int, length: int) -> float:
    """To search a text of that length, or to find every match in it."""
    try:
        cost = _sequence(_parse(pattern, flags), length)
    except (AttributeError, TypeError, ValueError, RecursionError):
        return _ENDLESS  # The parser is private to Python, and may change.
    return (length + 1) * (cost.steps + cost.ways)


@lru_cache(maxsize=512)
def _parse(pattern: str, flags: int) -> Any:
    return re._parser.parse(pattern, flags)  # type: ignore[attr-defined]


def _sequence(parts: Any, length: int) -> _Cost:
    ways, steps = 1.0, 1.0
    for code, details in parts:
        part = _part(code.name, details, length)
        steps = min(steps + ways * part.steps, _ENDLESS)
        ways = min(ways * part.ways, _ENDLESS)
    return _Cost(ways, steps)


def _part(kind: str, details: Any, length: int) -> _Cost:
    if kind in _SINGLE_STEPS:
        return _Cost(1, 1)
    if kind == "IN":
        return _Cost(1, len(details))
    if kind == "GROUPREF":
        return _Cost(1, length + 1)
    if kind == "SUBPATTERN":
        return _sequence(details[-1], length)
    if kind in ("ASSERT", "ASSERT_NOT"):
        return _Cost(1, _sequence(details[-1], length).steps)
    if kind == "BRANCH":
        branches = [_sequence(branch, length) for branch in details[-1]]
        return _Cost(sum(each.ways for each in branches), sum(each.steps for each in branches))
    if kind in _REPEATS:
        least, most, body = details
        return _repeat(_sequence(body, length), least, min(most, least + length + 1))
    return _Cost(_ENDLESS, _ENDLESS)


def _repeat(body: _Cost, least: int, most: int) -> _Cost:
    if body.ways == 1:
        return _Cost(most - least + 1, (most + 1) * body.steps)
    try:
        ways = min(2 * body.ways**most, _ENDLESS)  # More than 1 + w + w**2 + ... + w**most.
    except OverflowError:
        ways = _ENDLESS
    return _Cost(ways, ways * body.steps)

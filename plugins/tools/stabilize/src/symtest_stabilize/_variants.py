"""The variants of a test have one line for each check, and so one cure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from symtest import SymtestError
from symtest_edit import Cure
from symtest_flags import Variant

from ._sampling import Watched
from ._text import MAX_FILTERS


def by_line(cures: Sequence[tuple[Watched, Cure]]) -> Iterator[tuple[Watched, list[Cure]]]:
    """For each check: its first variant that needs a cure, and what they all need."""
    found: dict[object, tuple[Watched, list[Cure]]] = {}
    for watched, cure in cures:
        check = Variant.family(watched.case), watched.number
        _, needed = found.setdefault(check, (watched, []))
        needed.append(cure)
    return iter(found.values())


def joined(cures: Sequence[Cure]) -> Cure:
    """One that does the work of all. Raises SymtestError if there is none."""
    if not cures[1:]:
        return cures[0]
    filters = [*dict.fromkeys(each for cure in cures for each in cure.filters)]
    if len(filters) > MAX_FILTERS:
        raise SymtestError(f"its variants together would take over {MAX_FILTERS} filters")
    filters.sort(key=lambda each: each == "sort")  # Lines are sorted once they are masked.
    return Cure(filters, reduce(_wider, (cure.options for cure in cures)))


def _wider(one: Any, other: Any) -> Any:
    if one == other:
        return one
    if isinstance(one, dict) and isinstance(other, dict):
        return one | other | {key: _wider(one[key], other[key]) for key in one if key in other}
    if isinstance(one, list) and isinstance(other, list):
        return one + [item for item in other if item not in one]
    if type(one) in (int, float) and type(other) in (int, float):
        return max(one, other)
    raise SymtestError(f"one of its variants needs {one!r}, and another {other!r}")

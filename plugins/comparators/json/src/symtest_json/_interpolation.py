"""`interpolate`: the result is moved onto the baseline's values of one member.

That member is in each record of a list, `[{"t": 0, "u": 1}, ...]`, or is a list beside others of
its length, `{"t": [0, ...], "u": [1, ...]}`.
"""

from __future__ import annotations

import math
from typing import Any

from symtest import SymtestError
from symtest_numbers import Findings
from symtest_numbers.axis import Axis, Uncovered

from ._fields import Place


class Interpolation:
    def __init__(self, name: str) -> None:
        self._name = name
        self._uncovered: list[Uncovered] = []
        self._found = False

    def applied(self, old: Any, new: Any) -> Any:
        """The new document. Where it cannot be moved, it is the baseline's, and `report` tells."""
        moved = self._within(Place(), old, new)
        if not self._found:
            raise SymtestError(
                f"interpolate: the two files share no list of numbers {self._name!r}"
            )
        return moved

    def report(self, findings: Findings) -> None:
        for each in self._uncovered:
            findings.differ(self._name, each.expected, each.actual, "structure")

    def _within(self, place: Place, old: Any, new: Any) -> Any:
        if isinstance(old, list) and isinstance(new, list):
            items = place.below(None)
            if (name := self._member(items, old[0] if old else None)) and _are_records(name, old):
                points = ([_get(record, name) for record in side] for side in (old, new))
                axis = self._axis(*points)
                return _moved(new, axis) if axis else old
            pairs = zip(old, new, strict=False)
            return [*(self._within(items, *pair) for pair in pairs), *new[len(old) :]]
        if not (isinstance(old, dict) and isinstance(new, dict)):
            return new
        name = self._member(place, old)
        if name and isinstance(old[name], list) and isinstance(new.get(name), list):
            if not (axis := self._axis(old[name], new[name])):
                return old
            return _beside(old, new, axis, (len(old[name]), len(new[name])))
        return {
            key: self._within(place.below(key), old.get(key), item) for key, item in new.items()
        }

    def _member(self, place: Place, value: Any) -> str | None:
        def is_it(key: str) -> bool:
            return self._name in (key, place.below(key).field.label)

        return next(filter(is_it, value), None) if isinstance(value, dict) else None

    def _axis(self, old: list[Any], new: list[Any]) -> Axis | None:
        self._found = True
        points = (
            [float(each) if isinstance(each, bytes) else math.nan for each in side]
            for side in (old, new)
        )
        try:
            return Axis.between(self._name, *points)
        except Uncovered as uncovered:
            self._uncovered.append(uncovered)
            return None


def _are_records(name: str, items: list[Any]) -> bool:
    return isinstance(items[0][name], bytes)


def _get(record: Any, name: str) -> Any:
    return record.get(name) if isinstance(record, dict) else None


def _beside(old: Any, new: Any, axis: Axis, lengths: tuple[int, int]) -> Any:
    """With each list of the axis's length moved."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: _beside(old.get(key), item, axis, lengths) for key, item in new.items()}
    if isinstance(old, list) and isinstance(new, list) and (len(old), len(new)) == lengths:
        return _moved(new, axis)
    return new


def _moved(items: list[Any], axis: Axis) -> list[Any]:
    steps = zip(axis.lower.tolist(), axis.weights.tolist(), strict=True)
    return [
        _blend(items[at], items[at + 1], weight) if weight else items[at] for at, weight in steps
    ]


def _blend(lower: Any, upper: Any, weight: float) -> Any:
    """What is no number keeps its earlier value."""
    if lower == upper or type(lower) is not type(upper):
        return lower
    if isinstance(lower, bytes):
        return repr(float(lower) + weight * (float(upper) - float(lower))).encode()
    if isinstance(lower, dict):
        return {key: _blend(item, upper.get(key), weight) for key, item in lower.items()}
    if isinstance(lower, list) and len(lower) == len(upper):
        return [_blend(*pair, weight) for pair in zip(lower, upper, strict=True)]
    return lower

"""`interpolate`: the channels that are as long as the named one move onto the baseline's points."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from symtest import SymtestError, unknown
from symtest_numbers.axis import Axis, Uncovered
from symtest_numbers.tally import Tally

_SIDES = ("expected", "actual")


def interpolated(channels: Mapping[str, Any], name: str, tally: Tally) -> Mapping[str, Any]:
    if name not in channels:
        raise SymtestError(f"interpolate: {unknown('channel', name, channels)}")
    points = _arrays(channels[name])
    if not points or {side.ndim for side in points} != {1}:
        raise SymtestError(f"interpolate: channel {name!r} is not one list of numbers on each side")
    try:
        axis = Axis.between(name, *points)
    except Uncovered as uncovered:
        tally.differ(name, uncovered.expected, uncovered.actual, "channel_error")
        return channels
    moved = dict(channels)
    for each, channel in channels.items():
        sides = _arrays(channel)
        if sides and [side.shape[:1] for side in sides] == [side.shape for side in points]:
            moved[each] = {**channel, "actual": axis.blend(sides[1])}
    moved[name] = {**channels[name], "actual": points[0]}
    return moved


def _arrays(channel: Any) -> list[Any]:
    """Empty unless both sides are numbers. Judging the channel says what is wrong with it."""
    try:
        sides = [np.asarray(channel[side]) for side in _SIDES]
    except (LookupError, TypeError, ValueError):
        return []
    return sides if all(side.dtype.kind in "iufc" for side in sides) else []

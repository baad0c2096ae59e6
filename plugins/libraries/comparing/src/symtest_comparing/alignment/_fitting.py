"""Whether lines fit a pattern, with no backtracking.

Gaps cut a pattern into blocks. The first and the last have their places, and each other one takes
the first place that it fits, which leaves the most room for the rest.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import cast

from ._model import Item, LinePattern, Region

_SPARE_PLACES = 8


def fits(items: Sequence[Item], lines: Sequence[str]) -> bool:
    return fit(items, lines, Region(range(len(items)), range(len(lines)))) is not None


def fit(items: Sequence[Item], lines: Sequence[str], region: Region) -> list[range] | None:
    """The lines of each block, or None if they do not fit."""
    gaps = (index for index in region.items if items[index] is None)
    bounds = itertools.pairwise([region.items.start - 1, *gaps, region.items.stop])
    first, *others = (cast(Sequence[LinePattern], items[a + 1 : b]) for a, b in bounds)
    start, stop = region.lines.start, region.lines.stop
    spare = len(region.lines) - len(first) - sum(map(len, others))
    if spare < 0 or (spare and not others) or _misfit(first, lines, start) is not None:
        return None
    placed = [range(start, start + len(first))]
    if not others:
        return placed
    *middle, last = others
    if _misfit(last, lines, stop - len(last)) is not None:
        return None
    for block in middle:
        start = placed[-1].stop
        if (place := _first_place(block, lines, range(start, start + spare + 1))) is None:
            return None
        spare -= place - start
        placed.append(range(place, place + len(block)))
    return [*placed, range(stop - len(last), stop)]


def _misfit(block: Sequence[LinePattern], lines: Sequence[str], place: int) -> LinePattern | None:
    for index, pattern in enumerate(block, place):
        if not pattern.matches(lines[index]):
            return pattern
    return None


def _first_place(block: Sequence[LinePattern], lines: Sequence[str], places: range) -> int | None:
    """Trying each place in turn would take lines times block, where both repeat themselves.

    So places are taken in batches, as the bits of a number. A pattern that fails at one place is
    tried once on all of the batch's lines, and strikes out every place where it would fail.
    """
    if _misfit(block, lines, places.start) is None:
        return places.start
    offsets: defaultdict[LinePattern, list[int]] = defaultdict(list)
    for offset, pattern in enumerate(block):
        offsets[pattern].append(offset)
    size = len(block) + _SPARE_PLACES
    for start in places[1::size]:
        count = min(size, places.stop - start)
        batch = lines[start : start + count + len(block) - 1]
        candidates = (1 << count) - 1
        while candidates:
            place = start + (candidates & -candidates).bit_length() - 1
            if (failed := _misfit(block, lines, place)) is None:
                return place
            digits = ["1" if failed.matches(line) else "0" for line in reversed(batch)]
            matching = int("".join(digits), 2)
            for offset in offsets[failed]:
                if not (candidates := candidates & matching >> offset):
                    break
    return None

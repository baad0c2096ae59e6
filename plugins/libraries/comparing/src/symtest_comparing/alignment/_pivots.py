"""Where to cut a region that is too large for a table: at a few items whose lines can be told."""

from collections.abc import Sequence
from typing import NamedTuple

from ._model import Item, LinePattern, Region
from ._table import likeness

_PIVOTS = 8
_NEIGHBOURS = (-2, -1, 1, 2)


class Pivot(NamedTuple):
    item: int
    line: int


class _Sighting(NamedTuple):
    """An item, those of the region that are the same, and the lines that they match."""

    item: int
    twins: list[int]
    lines: list[int]


def pivots(items: Sequence[Item], lines: Sequence[str], region: Region) -> list[Pivot]:
    """At least one, in order. The region must have a line, and an item that is not a gap."""
    solid = [(index, item) for index in region.items if (item := items[index])]
    sample = _spread(solid)
    sightings = [
        _Sighting(
            index,
            [other for other, each in solid if each is pattern],
            [at for at in region.lines if pattern.matches(lines[at])],
        )
        for index, pattern in sample
    ]
    if sure := [each for each in sightings if len(each.twins) == len(each.lines)]:
        return _longest_chain([Pivot(e.item, e.lines[e.twins.index(e.item)]) for e in sure])
    if seen := [each for each in sightings if each.lines]:
        return [_by_neighbours(seen[len(seen) // 2], items, lines)]
    return _by_likeness(sample, lines, region)


def _spread(solid: list[tuple[int, LinePattern]]) -> list[tuple[int, LinePattern]]:
    """Evenly, but off any fixed stride, which would meet the same line of every record."""
    ranks = {len(solid) * n // (_PIVOTS + 1) + n % 3 for n in range(1, _PIVOTS + 1)}
    return [solid[rank] for rank in sorted(ranks) if rank < len(solid)]


def _longest_chain(found: list[Pivot]) -> list[Pivot]:
    """One that is out of order has moved."""
    chains: list[list[Pivot]] = []
    for pivot in found:
        before = (chain for chain in chains if chain[-1].line < pivot.line)
        chains.append([*max(before, key=len, default=[]), pivot])
    return max(chains, key=len)


def _by_neighbours(seen: _Sighting, items: Sequence[Item], lines: Sequence[str]) -> Pivot:
    """Of the lines that leave enough for its twins on both sides, the one that suits it best."""
    rank, surplus = seen.twins.index(seen.item), len(seen.lines) - len(seen.twins)
    ranks = range(max(rank + min(surplus, 0), 0), min(rank + max(surplus, 0) + 1, len(seen.lines)))
    in_proportion = (rank + 0.5) * len(seen.lines) / len(seen.twins) - 0.5

    def agrees(item: int, line: int) -> bool:
        pattern = items[item] if 0 <= item < len(items) and 0 <= line < len(lines) else None
        return bool(pattern and pattern.matches(lines[line]))

    def merit(rank: int) -> tuple[int, float]:
        agreeing = sum(agrees(seen.item + n, seen.lines[rank] + n) for n in _NEIGHBOURS)
        return agreeing, -abs(rank - in_proportion)

    return Pivot(seen.item, seen.lines[max(ranks, key=merit)])


def _by_likeness(
    sample: list[tuple[int, LinePattern]], lines: Sequence[str], region: Region
) -> list[Pivot]:
    """Where everything has changed, each takes the line most like it near its own place."""
    reach = len(region.lines) // (2 * _PIVOTS) + 1

    def nearest(index: int, pattern: LinePattern) -> Pivot:
        middle = (index - region.items.start) * len(region.lines) // len(region.items)
        near = region.lines[max(middle - reach, 0) : middle + reach]
        centre = region.lines[middle]
        merits = ((likeness(pattern, lines[at]), -abs(at - centre), at) for at in near)
        return Pivot(index, max(merits)[-1])

    return _longest_chain([nearest(*each) for each in sample])

"""Following `depends_on` through any number of tests."""

from collections.abc import Iterable, Mapping


def reachable(start: int, graph: Mapping[int, Iterable[int]]) -> list[int]:
    """Every index that the graph leads to from `start`, directly or not, the nearest first."""
    found, seen = [start], {start}
    for index in found:
        further = sorted(set(graph.get(index, ())) - seen)
        seen.update(further)
        found += further
    return found[1:]

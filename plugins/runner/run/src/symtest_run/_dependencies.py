"""Resolving `depends_on`."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from functools import cache

from symtest import Case, Suite, unknown
from symtest_documents import SUGGESTIONS
from symtest_flags import Variant


def dependencies(cases: Sequence[Case]) -> dict[int, list[int]]:
    """For each case that has any, the indexes of the cases that it depends on.

    Cases that ask for the same share one list, as the many variants of a test do.
    """
    dependants = [index for index, case in enumerate(cases) if case.needs.depends_on]
    by_name = _by_name(cases if dependants else ())

    @cache
    def needed(source: str, names: tuple[str, ...]) -> list[int]:
        return [index for name in dict.fromkeys(names) for index in by_name.get((source, name), ())]

    return {n: needed(cases[n].source, tuple(cases[n].needs.depends_on)) for n in dependants}


def _by_name(cases: Sequence[Case]) -> dict[tuple[str, str], list[int]]:
    by_name: dict[tuple[str, str], list[int]] = {}
    for index, case in enumerate(cases):
        variant = case.trait(Variant)
        for name in (case.name, variant.name) if variant else (case.name,):
            by_name.setdefault((case.source, name), []).append(index)
    return by_name


def check_dependencies(suite: Suite) -> None:
    cases = suite.cases
    if not (graph := dependencies(cases)):
        return
    report = suite.error if suite.thorough else suite.warn
    known, mistakes = _by_name(cases), itertools.count()
    for case in map(cases.__getitem__, graph):
        for name in sorted({*case.needs.depends_on}):
            if (case.source, name) not in known:
                nearby = cases if next(mistakes) < SUGGESTIONS else ()
                names = (other.name for other in nearby if other.source == case.source)
                report(f"{case.name!r} depends on {unknown('test', name, names)}", case.location)
    if cycle := [cases[index] for index in _cycle(graph)]:
        suite.error(f"depends_on cycle: {' -> '.join(c.name for c in cycle)}", cycle[0].location)


def _cycle(graph: Mapping[int, list[int]]) -> list[int]:
    """Each shared list is a node of its own, with a negative number, so that edges stay few."""
    from graphlib import CycleError, TopologicalSorter

    through_lists = {index: [-id(needed)] for index, needed in graph.items()}
    through_lists |= {-id(needed): needed for needed in graph.values()}
    try:
        TopologicalSorter(through_lists).prepare()
    except CycleError as error:
        cycle = [node for node in reversed(error.args[1][1:]) if node >= 0]
        return [*cycle, cycle[0]]
    return []

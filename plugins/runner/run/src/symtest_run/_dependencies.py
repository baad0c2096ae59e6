"""Resolving `depends_on`."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from symtest import Case, Suite, unknown
from symtest_documents import SUGGESTIONS
from symtest_flags import Variant


def dependencies(cases: Sequence[Case]) -> dict[int, list[int]]:
    """For each case that has any, the indexes of the cases that it depends on."""
    dependants = [index for index, case in enumerate(cases) if case.needs.depends_on]
    by_name: dict[tuple[str, str], list[int]] = {}
    for index, case in enumerate(cases if dependants else ()):
        for name in _names(case):
            by_name.setdefault((case.source, name), []).append(index)
    return {
        index: [
            needed
            for name in dict.fromkeys(cases[index].needs.depends_on)
            for needed in by_name.get((cases[index].source, name), ())
        ]
        for index in dependants
    }


def _names(case: Case) -> tuple[str, ...]:
    variant = case.trait(Variant)
    return (case.name, variant.name) if variant else (case.name,)


def check_dependencies(suite: Suite) -> None:
    cases = suite.cases
    if not (graph := dependencies(cases)):
        return
    from graphlib import CycleError, TopologicalSorter

    report = suite.error if suite.thorough else suite.warn
    mistakes = itertools.count()
    for index, needed in graph.items():
        case = cases[index]
        found = {name for other in needed for name in _names(cases[other])}
        for name in sorted({*case.needs.depends_on} - found):
            nearby = cases if next(mistakes) < SUGGESTIONS else ()
            names = (other.name for other in nearby if other.source == case.source)
            report(f"{case.name!r} depends on {unknown('test', name, names)}", case.location)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = [cases[index] for index in reversed(error.args[1])]
        suite.error(f"depends_on cycle: {' -> '.join(c.name for c in cycle)}", cycle[0].location)

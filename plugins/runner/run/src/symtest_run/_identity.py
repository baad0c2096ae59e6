"""Giving each test a key of its own. `Session.key` spells it."""

from collections.abc import Sequence
from dataclasses import replace

from symtest import Case


def told_apart(cases: Sequence[Case]) -> list[Case]:
    """The cases, with those of one source and id numbered in order."""
    taken = {(case.source, case.id) for case in cases}
    if len(taken) == len(cases):
        return list(cases)
    latest: dict[tuple[str, str], int] = {}
    numbered = []
    for case in cases:
        number = latest.get((case.source, case.id), 0) + 1
        # Another test may really be named `NAME#2`.
        while number > 1 and (case.source, f"{case.id}#{number}") in taken:
            number += 1
        latest[case.source, case.id] = number
        numbered.append(replace(case, namesake=number))
    return numbered


def key_parts(key: str) -> tuple[str, str]:
    """The source and the id, from which the names of stored files are made."""
    source, _, own = key.partition("::")
    return source, own or source


def distinct_name(case: Case) -> str:
    """Its name, with the number of its key if it has one."""
    return case.name if case.namesake == 1 else f"{case.name}#{case.namesake}"

"""Under `strict`, whatever would be a warning about a test fails it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symtest import Case, Context, Failed, Failure, Location, Problem, Result, Status
from symtest_flags import Settings

_FAILS = "(a warning fails a strict test)"


class Places(NamedTuple):
    """A case's trait, if its spec holds others too: every line that it was made of."""

    lines: frozenset[Location]


class _Doubts(NamedTuple):
    """A case's trait: what its loader warned of."""

    warnings: tuple[Problem, ...]


def attach_doubts(
    cases: Sequence[Case], warnings: Sequence[Problem], *, of_one_spec: bool
) -> list[Case]:
    """Within one spec, a warning that is about no one test is about them all."""
    by_place: dict[Location | None, list[Problem]] = {}
    for warning in warnings:
        by_place.setdefault(warning.location, []).append(warning)
    own = [_places(case) & by_place.keys() for case in cases]
    common = by_place.keys() - set().union(*own) if of_one_spec else set()

    def doubted(case: Case, places: Iterable[Location | None]) -> Case:
        found = [warning for place in sorted(places, key=str) for warning in by_place[place]]
        if not found or not Settings.of(case).strict:
            return case
        doubts = _Doubts(tuple(dict.fromkeys([*doubts_of(case), *found])))
        return replace(case, traits=(doubts, *case.traits))

    return [doubted(case, {*places, *common}) for case, places in zip(cases, own, strict=True)]


def _places(case: Case) -> set[Location]:
    listed = case.trait(Places)
    calls = (*case.prepare, *case.calls())
    return {case.location, *(call.location for call in calls), *(listed.lines if listed else ())}


def doubts_of(case: Case) -> tuple[Problem, ...]:
    """The warnings from loading that will fail this test."""
    doubts = case.trait(_Doubts)
    return doubts.warnings if doubts else ()


def fail_on_warnings(context: Context) -> None:
    """The last cleanup of a strict test, which defers one more for each warning."""
    warnings = dict.fromkeys([*doubts_of(context.case), *context.warnings])
    context.warnings.clear()
    for warning in reversed(warnings):
        context.defer(partial(_fail, warning, context))


def _fail(warning: Problem, context: Context) -> None:
    context.location = warning.location or context.case.location
    raise Failed(f"{warning.message} {_FAILS}", kind="strict")


def with_warning(result: Result, warning: Problem) -> Result:
    """For a doubt that arises only after a test has passed. It fails a strict test all the same."""
    if not Settings.of(result.case).strict:
        return replace(result, warnings=(*result.warnings, warning))
    failure = Failure(f"{warning.message} {_FAILS}", warning.location, "strict", fault=True)
    return replace(result, status=Status.FAILED, failures=(failure,))

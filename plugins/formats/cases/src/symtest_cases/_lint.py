"""Mistakes that show only once cases are whole."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from symtest import Action, Call, Case, Location, PluginError, Suite, SymtestError
from symtest_steps import Command

from ._lookup import locate
from .actions import output_path


def outputs(case: Case) -> Iterator[tuple[str, Location]]:
    for call in (*case.prepare, *case.calls()):
        if call.action == "cases.remove_outputs":
            yield from ((name, call.location) for name in call.args)


def protect_baselines(cases: Sequence[Case], suite: Suite) -> None:
    """Listing any case's baseline in `outputs` would delete it."""
    listed = [each for case in cases for each in outputs(case)]
    calls = (call for case in (cases if listed else ()) for call in case.calls())
    baselines = {os.path.realpath(baseline.path) for call in calls for baseline in call.baselines}
    for name, place in listed:
        if os.path.realpath(suite.session.workspace / name) in baselines:
            suite.error(f"{name} is a baseline; listing it in 'outputs' would delete it", place)


def repeated_names(cases: Sequence[Case], suite: Suite) -> None:
    first: dict[str, Case] = {}
    for case in cases:
        if first.setdefault(case.name, case) is not case:
            report = suite.error if suite.thorough else suite.warn
            report(
                f"the name {case.name!r} is also used at {first[case.name].location}", case.location
            )


def thorough(cases: Sequence[Case], suite: Suite) -> None:
    """What `run` would find out soon enough, and `validate` should say now."""
    workspace = suite.session.workspace
    writers: dict[Path, Case] = {}
    for case in cases:
        for name, place in outputs(case):
            try:
                other = writers.setdefault(output_path(workspace, name), case)
            except SymtestError as error:
                suite.error(str(error), place)
                continue
            if other is not case and not _related(case, other, cases):
                suite.warn(f"{name} is also an output of {other.name!r}", place)
        search_path = {**os.environ, **case.default_environment, **case.environment}.get("PATH")
        for call in case.calls():
            if isinstance(call.request, Command) and not locate(
                call.args[0], search_path, workspace
            ):
                suite.warn(f"program not found: {call.args[0]}", call.location)
            if call.action == "compare":
                _comparison(call, suite)


def _comparison(call: Call, suite: Suite) -> None:
    for baseline in call.baselines:
        if not os.path.exists(baseline.path):
            name = os.path.relpath(baseline.path, suite.session.workspace)
            suite.warn(f"baseline not found: {name}", call.location)
    try:
        suite.session.plugins.get(Action, "compare").validate(call, suite.session)
    except PluginError as error:
        # The type may come from a --plugin-dir that only `run` is given.
        suite.warn(str(error), call.location)
    except SymtestError as error:
        suite.error(str(error), call.location)


def _related(one: Case, other: Case, cases: Sequence[Case]) -> bool:
    needs = {case.name: case.needs.depends_on for case in cases if case.needs.depends_on}

    def reaches(start: Case, goal: Case) -> bool:
        found = list(start.needs.depends_on)
        for name in found:
            found += [further for further in needs.get(name, ()) if further not in found]
        return goal.name in found

    return (
        reaches(one, other)
        or reaches(other, one)
        or bool({*one.needs.locks} & {*other.needs.locks})
    )

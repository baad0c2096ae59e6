"""Mistakes that show only once cases are whole."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from symtest import Action, Call, Case, Location, PluginError, Suite, SymtestError
from symtest_documents import Table, nearest
from symtest_flags import Overrides, Settings
from symtest_settings import Plan
from symtest_steps import Check, Command, Outputs

from ._lookup import locate
from .actions import output_path


def outputs(case: Case) -> Iterator[tuple[str, Location]]:
    for call in (*case.prepare, *case.calls()):
        if call.action == "cases.remove_outputs":
            yield from ((name, call.location) for name in call.args)


def empty_checks(entry: Table, suite: Suite) -> None:
    """In YAML, `output_contains: #1 done` holds a comment and no value."""
    steps = entry.table("execution").get("steps") or entry.get("steps") or ()
    for expected in (owner["expected"] for owner in (entry, *steps) if owner.get("expected")):
        for key, value in expected.items():
            # `null` is also how a case switches off a check that it inherits.
            if value in (None, []) and (key in expected.blanks or entry.get("extends") is None):
                cure = "give it a value, or leave the key out"
                suite.warn(f"{key!r} is empty, so it checks nothing; {cure}", expected.at(key))


def unfilled_negatives(case: Case, variables: Collection[str], plan: Plan, suite: Suite) -> None:
    """Text that forbids a misspelt variable cannot fail."""
    later = [*Overrides.of(suite.session).variables, *(["work"] if plan.offers_work else [])]
    known = [*variables, "root", "work"]
    for call in case.calls():
        if isinstance(call.request, Check) and call.request.negated:
            for dollar, name in re.findall(r"(\$?)\{([A-Za-z_]\w*)\}", call.args[0]):
                is_filled_later = dollar and name in later
                if not is_filled_later and nearest(name, known):
                    message = f"{dollar}{{{name}}} has no value here, so it is sought as plain text"
                    suite.warn(message, call.location)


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
    order = _Order(cases)
    for case in cases:
        for name, place in outputs(case):
            try:
                other = writers.setdefault(output_path(workspace, name), case)
            except SymtestError as error:
                suite.error(str(error), place)
                continue
            if (
                other is not case
                and case.folder
                and other.folder
                and not order.relates(case, other)
            ):
                suite.warn(f"{name} is also an output of {other.name!r}", place)
        _programs(case, suite)
        for call in case.calls():
            if call.action == "compare":
                _comparison(call, suite)


def _programs(case: Case, suite: Suite) -> None:
    folders = Settings.of(case).path
    if any("${" in folder for folder in folders):
        return  # A fixture may build the program.
    given = {**os.environ, **case.default_environment, **case.environment}
    search_path = os.pathsep.join([*folders, given.get("PATH", os.defpath)])
    here = workspace = suite.session.workspace
    for call in case.calls():
        if call.action == "cases.enter":
            here = workspace.joinpath(*call.args)
        is_a_program = isinstance(call.request, Command) and call.request.written
        if is_a_program and not locate(call.args[0], search_path, here, workspace):
            suite.warn(f"program not found: {call.args[0]}", call.location)


def _comparison(call: Call, suite: Suite) -> None:
    for baseline in call.baselines:
        if not os.path.exists(baseline.path):
            name = suite.session.relative(baseline.path)
            suite.warn(f"baseline not found: {name}", call.location)
    try:
        suite.session.plugins.get(Action, "compare").validate(call, suite.session)
    except PluginError as error:
        # The type may come from a --plugin-dir that only `run` is given.
        suite.warn(str(error), call.location)
    except SymtestError as error:
        suite.error(str(error), call.location)


class _Order:
    """Which cases never run at once, whatever the scheduler does."""

    def __init__(self, cases: Sequence[Case]) -> None:
        from graphlib import CycleError, TopologicalSorter

        graph = {case.name: case.needs.depends_on for case in cases}
        writers = (case.name for case in cases if case.trait(Outputs))
        self._bits = {name: number for number, name in enumerate(writers)}
        self._before: dict[str, int] = {}
        """For each case, the writers that it waits for, as a set of bits."""
        with contextlib.suppress(CycleError):
            for name in TopologicalSorter(graph).static_order():
                bits = 1 << self._bits[name] if name in self._bits else 0
                for needed in graph.get(name, ()):
                    bits |= self._before[needed]
                self._before[name] = bits

    def relates(self, one: Case, other: Case) -> bool:
        shares_a_lock = bool({*one.needs.locks} & {*other.needs.locks})
        return shares_a_lock or self._waits(one, other) or self._waits(other, one)

    def _waits(self, case: Case, writer: Case) -> bool:
        return bool(self._before.get(case.name, 0) >> self._bits[writer.name] & 1)

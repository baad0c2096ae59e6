"""One whole case, in the layered form, into the model."""

from __future__ import annotations

import math
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import (
    Action,
    Baseline,
    Call,
    Case,
    FixtureSpec,
    Location,
    Needs,
    Spelling,
    Step,
    Suite,
    SymtestError,
)
from symtest_documents import Table, as_options, as_written, plain
from symtest_explain import Written
from symtest_flags import Overrides
from symtest_steps import Outputs, shell_operator_warning

from . import _calls
from ._imports import texts
from .merging import value_text

DEFAULT_TIMEOUT = 3600
_SPELLING = Spelling()
_NO_NEEDS = Needs()
_SHELL_MARKS = re.compile(r"""[&|;<>'"]""")
_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\."""


def split_command(command: str) -> list[str]:
    if not any(mark in command for mark in "'\"\\") and command.isascii():
        return command.split()
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def _doubt_about(command: str) -> str | None:
    if not _SHELL_MARKS.search(command):
        return None
    try:
        shlex.split(command)
    except ValueError:
        return "a quote is not closed, so the command is split at every space"
    return shell_operator_warning(re.sub(_QUOTED, "_", command).split(), "'")


def _number(table: Table, key: str, default: float | None) -> Any:
    """NaN gets past a schema's bounds, since it is neither above nor below them."""
    if isinstance(value := plain(table.get(key, default)), float) and math.isnan(value):
        raise SymtestError(f"{key!r} must be a number, not NaN", table.at(key))
    return value


def _clearing_after_a_failure(step: Step, execution: Table) -> Step:
    """The case's `outputs` go once before its first step, which would not cover a retry."""
    if not step.retries or not (outputs := execution.get("outputs")):
        return step
    clear = Call("cases.clear_attempt", execution.at("outputs"), tuple(outputs))
    return replace(step, calls=(clear, *step.calls))


def _needs(scheduling: Table) -> Needs:
    given = scheduling.table("resources")
    resources = {key: _number(given, key, None) for key in given}
    return Needs(
        depends_on=tuple(texts(scheduling.get("depends_on"))),
        cores=resources.get("cpu_cores") and int(resources["cpu_cores"]),
        seconds=resources.get("estimated_time"),
        min_memory_mb=resources.get("min_memory_mb") or 0,
        max_memory_mb=resources.get("max_memory_mb"),
        priority=resources.get("priority") or 0,
        locks=tuple(texts(scheduling.get("locks"))),
    )


class Translator:
    def __init__(self, source: str, setup: Mapping[str, str], suite: Suite) -> None:
        self.source = source
        self.setup = setup
        self.suite = suite
        self.overrides = Overrides.of(suite.session)
        self.workspace = str(suite.session.workspace)

    def case(self, entry: Table) -> Case:
        """Raises SymtestError if the case cannot run."""
        execution = entry.table("execution")
        stepped = bool(execution.get("steps"))
        if stepped:
            self.mind_a_command_beside_steps(execution)
            steps = [
                _clearing_after_a_failure(
                    self.step(step, step, execution, f"step {number}"), execution
                )
                for number, step in enumerate(execution["steps"], 1)
            ]
            if closing := list(
                self.checks(entry.table("expected"), _number(execution, "timeout", DEFAULT_TIMEOUT))
            ):
                join = Call("cases.join", entry.at("expected"))
                steps.append(Step("expected", (join, *closing)))
        else:
            steps = [self.step(execution, entry, Table(entry.location), "run")]
        written = Written(
            stepped,
            plain(entry.get("expected") or {}),
            bool(entry.get("xfail_quiet")),
            timeout=plain(execution.get("timeout")),
        )
        return Case(
            as_written(entry["name"]),
            entry.location,
            tuple(steps),
            source=self.source,
            format="cases",
            description=entry.get("description") or "",
            tags=tuple(texts(entry.get("tags"))),
            folder=self.workspace,
            default_environment=self.setup,
            environment={key: value_text(value) for key, value in execution.table("env").items()},
            prepare=tuple(self.removal(execution)) if stepped else (),
            fixtures=self.fixtures(entry),
            leftovers="run",
            needs=_needs(entry["scheduling"]) if entry.get("scheduling") else _NO_NEEDS,
            expected_failure=(entry.get("xfail_reason") or "")
            if entry.get("expected_failure")
            else None,
            traits=(written, self.overrides, *self.outputs(execution)),
        )

    def mind_a_command_beside_steps(self, execution: Table) -> None:
        if execution.get("command") not in (None, ""):
            raise SymtestError(
                f"'command' would never run beside the 'steps' at {execution.at('steps')}:"
                " a case has one, not both; make it a step, or write `steps: null`",
                execution.at("command"),
            )
        if execution.get("args"):
            self.suite.warn("'args' has no effect beside 'steps'", execution.at("args"))

    def outputs(self, execution: Table) -> tuple[Outputs, ...]:
        listed = [
            (name, how.at("outputs"))
            for how in (execution, *(execution.get("steps") or ()))
            for name in how.get("outputs") or ()
        ]
        for name, place in listed:
            if re.search(r"[*?]", name):
                self.suite.warn(f"{name} removes nothing: 'outputs' takes names, not globs", place)
        return (Outputs({self.path(name): place for name, place in listed}),) if listed else ()

    def fixtures(self, entry: Table) -> tuple[FixtureSpec, ...]:
        if not (names := entry.get("fixtures")):
            return ()
        from symtest_project import find_project

        project = find_project(self.suite.session, Path(self.source).parent)
        return project.fixtures(names, entry.at("fixtures"))

    def step(self, how: Table, owner: Table, defaults: Table, name: str) -> Step:
        """`how` says what to run, and `owner` what to expect."""
        timeout = _number(how if "timeout" in how else defaults, "timeout", DEFAULT_TIMEOUT)
        args = tuple(texts(how.get("args")))
        command = "" if how.get("command") is None else as_written(how["command"])
        if "action" in how:
            if command:
                raise SymtestError("a step has 'command' or 'action', not both", how.at("action"))
            call = self.plugin_call(how["action"], args, how.at("action"), timeout)
        elif words := split_command(command):
            if "expected" not in owner:
                raise SymtestError(
                    "'expected' is missing; write {} to check nothing", owner.location
                )
            if doubt := _doubt_about(command):
                self.suite.warn(doubt, how.at("command"))
            call = _calls.command((*words, *args), (command, *args), how.at("command"), timeout)
        else:
            raise SymtestError("there is no 'command' to run, and no 'steps'", owner.location)
        return Step(
            as_written(how.get("name", name)),
            (*self.removal(how), call, *self.checks(owner.table("expected"), timeout)),
            retries=int(how.get("retry_count", defaults.get("retry_count")) or 0),
            resumable="action" not in how,
        )

    def plugin_call(
        self, name: str, args: tuple[str, ...], place: Location, timeout: float
    ) -> Call:
        session = self.suite.session
        call = Call(name, place, args, text=shlex.join((name, *args)), timeout=timeout)
        try:
            action = session.plugins.get(Action, name)
            action.validate(call, session)
        except SymtestError as error:
            raise SymtestError(str(error), place) from None
        return replace(call, check=action.check, baselines=self.baselines(*action.baselines(call)))

    def baselines(self, *paths: str) -> tuple[Baseline, ...]:
        return tuple(Baseline(self.path(name)) for name in paths)

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.workspace, name))

    def removal(self, how: Table) -> Iterator[Call]:
        if outputs := how.get("outputs"):
            yield Call("cases.remove_outputs", how.at("outputs"), tuple(outputs))

    def checks(self, expected: Table, timeout: float | None) -> Iterator[Call]:
        if (code := expected.get("return_code")) is not None:
            yield _calls.return_code(str(int(code)), expected.at("return_code"))
        for needle in texts(expected.get("output_contains")):
            yield _calls.output_contains(_SPELLING.mark(needle), expected.at("output_contains"))
        if pattern := expected.get("output_matches"):
            try:
                re.compile(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise SymtestError(
                    f"invalid regex: {error}", expected.at("output_matches")
                ) from None
            yield _calls.output_matches(pattern, expected.at("output_matches"), timeout)
        elif pattern == "":
            self.suite.warn(
                "'output_matches' is empty, so it checks nothing", expected.at("output_matches")
            )
        for entry in expected.get("compare_files") or ():
            options = as_options(entry)
            options = (options.pop("options", None) or {}) | options
            baselines = self.baselines(entry["baseline"]) if "baseline" in entry else ()
            yield Call(
                "compare", entry.location, (), options, "", "compare_files", timeout, baselines
            )

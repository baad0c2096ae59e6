"""One whole case, in the layered form, into the model."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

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
from symtest_settings import Plan
from symtest_settings.values import needs, number, switch
from symtest_steps import File, Input, Outputs, Text, shell_operator_warning
from symtest_steps.lines import shape_of
from symtest_steps.shell import Shell
from symtest_system import programs

from . import _calls
from ._imports import texts
from ._variables import CommandWithNames, value_text

DEFAULT_TIMEOUT = 3600
_SPELLING = Spelling()
_NO_NEEDS = Needs()
_SHELL_MARKS = re.compile(r"""[&|;<>'"]""")
_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\."""


def split_command(command: str) -> list[str]:
    if isinstance(command, CommandWithNames):
        return [*map(command.names.in_text, split_command(command.template))]
    if not any(mark in command for mark in "'\"\\") and command.isascii():
        return command.split()
    try:
        return programs.split(command)
    except ValueError:
        return command.split()


def _doubt_about(command: str) -> str | None:
    if isinstance(command, CommandWithNames):
        command = command.template
    if not _SHELL_MARKS.search(command):
        return None
    try:
        programs.split(command)
    except ValueError:
        return "a quote is not closed, so the command is split at every space"
    return shell_operator_warning(re.sub(_QUOTED, "_", command).split(), "'")


def _clearing_after_a_failure(step: Step, execution: Table) -> Step:
    """The case's `outputs` go once before its first step, which would not cover a retry."""
    if not step.retries or not (outputs := execution.get("outputs")):
        return step
    clear = Call("cases.clear_attempt", execution.at("outputs"), tuple(outputs))
    return replace(step, calls=(clear, *step.calls))


def _timeout(plan: Plan, *tables: Table) -> float | None:
    """That of the first to give one. Null means no limit."""
    for table in tables:
        if "timeout" in table:
            seconds: float | None = number(table, "timeout", above=0)
            return seconds
    return plan.timeout or DEFAULT_TIMEOUT


def _retries(plan: Plan, *tables: Table) -> int:
    for table in tables:
        if "retry_count" in table:
            return number(table, "retry_count", whole=True, least=0) or 0
    return plan.retries


def _stdin(how: Table, defaults: Table) -> File | Text | None:
    if (given := how.get("stdin", defaults.get("stdin"))) is None:
        return None
    if isinstance(given, Table):
        return File(_SPELLING.mark(given["file"]))
    return Text(_SPELLING.mark(as_written(given)))


def _in_folder(call: Call, how: Table, defaults: Table) -> tuple[Call, ...]:
    owner = how if "cwd" in how else defaults
    if not (folder := owner.get("cwd")):
        return (call,)
    return Call("cases.enter", owner.at("cwd"), (folder,)), call, Call("cases.enter", call.location)


class Translator:
    def __init__(self, source: str, setup: Mapping[str, str], suite: Suite) -> None:
        self.source = source
        self.setup = setup
        self.suite = suite
        self.overrides = Overrides.of(suite.session)
        self.workspace = str(suite.session.workspace)
        self.choices: list[object] = []
        """Traits of the case in hand."""
        self.has_negatives = False
        """Whether any case so far has forbidden something."""

    def case(self, entry: Table, plan: Plan, traits: tuple[object, ...]) -> Case:
        """Raises SymtestError if the case cannot run."""
        self.choices.clear()
        execution = entry.table("execution")
        stepped = bool(execution.get("steps"))
        if stepped:
            self.refuse_a_command_beside_steps(execution)
            steps = [
                _clearing_after_a_failure(
                    self.step(step, step, execution, f"step {count}", plan), execution
                )
                for count, step in enumerate(execution["steps"], 1)
            ]
            if closing := list(self.checks(entry.table("expected"), _timeout(plan, execution))):
                join = Call("cases.join", entry.at("expected"))
                steps.append(Step("expected", (join, *closing)))
        else:
            steps = [self.step(execution, entry, Table(entry.location), "run", plan)]
        written = Written(
            stepped,
            plain(entry.get("expected") or {}),
            bool(entry.get("xfail_quiet")),
            timeout=number(execution, "timeout"),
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
            environment={
                name: value_text(value)
                for name, value in execution.table("env").items()
                if name not in plan.dropped_variables
            },
            prepare=tuple(self.removal(execution)) if stepped else (),
            fixtures=self.fixtures(entry),
            leftovers="run",
            needs=needs(entry["scheduling"]) if entry.get("scheduling") else _NO_NEEDS,
            expected_failure=(entry.get("xfail_reason") or "")
            if switch(entry, "expected_failure")
            else None,
            traits=(
                written,
                self.overrides,
                _calls.PROGRAMS,
                *self.outputs(execution),
                *self.choices,
                *traits,
            ),
        )

    def refuse_a_command_beside_steps(self, execution: Table) -> None:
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

    def step(self, how: Table, owner: Table, defaults: Table, name: str, plan: Plan) -> Step:
        """`how` says what to run, and `owner` what to expect."""
        timeout, stdin = _timeout(plan, how, defaults), _stdin(how, defaults)
        args = tuple(texts(how.get("args")))
        command = "" if how.get("command") is None else how["command"]
        command = command if isinstance(command, str) else as_written(command)
        if "action" in how:
            if command:
                raise SymtestError("a step has 'command' or 'action', not both", how.at("action"))
            call = self.plugin_call(how, args, timeout, stdin, plan)
        elif words := split_command(command):
            if "expected" not in owner:
                raise SymtestError(
                    "'expected' is missing; write {} to check nothing", owner.location
                )
            if doubt := _doubt_about(command):
                self.suite.warn(doubt, how.at("command"))
            written = (str(command), *args)
            call = _calls.command((*words, *args), written, how.at("command"), timeout, stdin)
        else:
            raise SymtestError("there is no 'command' to run, and no 'steps'", owner.location)
        checks = self.checks(owner.table("expected"), timeout)
        return Step(
            as_written(how.get("name", name)),
            (*self.removal(how), *_in_folder(call, how, defaults), *checks),
            retries=_retries(plan, how, defaults),
            resumable="action" not in how,
        )

    def plugin_call(
        self,
        how: Table,
        args: tuple[str, ...],
        timeout: float | None,
        stdin: File | Text | None,
        plan: Plan,
    ) -> Call:
        session, name, place = self.suite.session, how["action"], how.at("action")
        call = Call(name, place, args, text=shlex.join((name, *args)), timeout=timeout)
        try:
            action = session.plugins.get(Action, name)
            action.validate(call, session)
        except SymtestError as error:
            raise SymtestError(str(error), place) from None
        if isinstance(action, Shell):
            return _calls.shell(args[0], place, timeout, stdin)
        if stdin is not None and shape_of(action, args).reads:
            call = replace(call, request=Input(stdin, stdin_end=""))
        elif how.get("stdin") is not None:
            raise SymtestError(f"the action {name!r} takes no 'stdin'", how.at("stdin"))
        baselines = list(action.baselines(call))
        if plan.isolate and name != "compare":  # It would look in the fresh folder.
            call = replace(call, args=tuple(self.path(a) if a in baselines else a for a in args))
        return replace(call, check=action.check, baselines=self.baselines(*baselines))

    def baselines(self, *paths: str) -> tuple[Baseline, ...]:
        return tuple(Baseline(self.path(name)) for name in paths)

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.workspace, name))

    def removal(self, how: Table) -> Iterator[Call]:
        if outputs := how.get("outputs"):
            yield Call("cases.remove_outputs", how.at("outputs"), tuple(outputs))

    def checks(self, expected: Table, timeout: float | None) -> Iterator[Call]:
        self.has_negatives |= "output_not_contains" in expected or "output_not_matches" in expected
        if (code := number(expected, "return_code", whole=True)) is not None:
            yield _calls.return_code(str(code), expected.at("return_code"))
        for key, negated in (("output_contains", False), ("output_not_contains", True)):
            for needle in texts(expected[key]) if key in expected else ():
                if negated and not needle:
                    raise SymtestError(f"{key!r} has an empty text", expected.at(key))
                marked = _SPELLING.mark(needle)
                yield _calls.output_contains(marked, expected.at(key), negated=negated)
        for key, negated in (("output_matches", False), ("output_not_matches", True)):
            if pattern := expected.get(key):
                _require_a_regex(pattern, expected.at(key))
                yield _calls.output_matches(pattern, expected.at(key), timeout, negated=negated)
            elif pattern == "":
                self.suite.warn(f"{key!r} is empty, so it checks nothing", expected.at(key))
        for entry in expected.get("compare_files") or ():
            yield self.comparison(entry, timeout)

    def comparison(self, entry: Table, timeout: float | None) -> Call:
        options = as_options(entry)
        options = (options.pop("options", None) or {}) | options
        baselines: tuple[Baseline, ...] = ()
        if (written := entry.get("baseline")) is not None:
            if isinstance(written, list) or "{" in written:
                from symtest_steps.expected import Choices, choose_baseline

                self.choices.append(Choices(written, self.workspace))
                try:
                    options["baseline"] = choose_baseline(written, self.workspace)
                except SymtestError as error:
                    raise SymtestError(str(error), entry.at("baseline")) from None
            baselines = self.baselines(options["baseline"])
        return Call("compare", entry.location, (), options, "", "compare_files", timeout, baselines)


def _require_a_regex(pattern: str, place: Location) -> None:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise SymtestError(f"invalid regex: {error}", place) from None

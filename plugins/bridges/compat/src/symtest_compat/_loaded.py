"""The items of `runner.test_cases`: each is a `Case`, and has the fields of a `TestCase` too."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from symtest import Case, Step
from symtest_cases.entries import Entry, split_command
from symtest_documents import Table, as_list, as_options, as_written


class Origin(NamedTuple):
    case: Case
    entry: Entry | None
    """None if the test is not from a case file."""


@dataclass(frozen=True)
class LoadedStep(Step):
    command: str = ""
    args: list[str] = field(default_factory=list)
    expected: dict[str, Any] = field(default_factory=dict)
    timeout: float | None = None
    retry_count: int = 0
    outputs: list[str] = field(default_factory=list)
    table: Table | None = field(default=None, repr=False, compare=False)
    """None if it is not one of the file's `steps`, but the case's command or closing checks."""


@dataclass(frozen=True)
class LoadedCase(Case):
    command: str = ""
    args: list[str] = field(default_factory=list)
    expected: dict[str, Any] = field(default_factory=dict)
    timeout: float | None = None
    retry_count: int = 0
    outputs: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    resources: dict[str, Any] | None = None
    depends_on: list[str] = field(default_factory=list)
    xfail_reason: str = ""
    xfail_quiet: bool = False
    origin: Origin = field(kw_only=True, repr=False, compare=False)

    @property
    def is_single_command(self) -> bool:
        return bool(self.command)

    @property
    def all_steps(self) -> list[Step]:
        """Without the step that holds the closing checks of a case with `steps`."""
        return [
            step
            for step in self.steps
            if not isinstance(step, LoadedStep) or step.table or step.command
        ]


# A dataclass must be frozen if its base is, but symtest-cli's callers assign to these.
LoadedStep.__setattr__ = LoadedCase.__setattr__ = object.__setattr__  # type: ignore[method-assign]


class _NoReason(str):
    """An expected failure with no reason, which `if case.expected_failure` must still see."""

    def __bool__(self) -> bool:
        return True


def loaded(case: Case) -> LoadedCase:
    entry = case.trait(Entry)
    case = replace(case, traits=tuple(each for each in case.traits if each is not entry))
    origin = Origin(case, entry)
    return LoadedCase(**_case_fields(origin), origin=origin)


def edits(item: LoadedCase) -> dict[str, Any]:
    """The fields that a program has changed since the test was loaded."""
    return _changed(item, _case_fields(item.origin))


def step_edits(step: LoadedStep) -> dict[str, Any]:
    return _changed(step, _command_fields(step.table, step.table)) if step.table else {}


def _changed(item: object, before: Mapping[str, Any]) -> dict[str, Any]:
    now = {name: getattr(item, name) for name in before}
    return {name: value for name, value in now.items() if _differ(value, before[name])}


def _differ(new: object, old: object) -> bool:
    return new is not old and new != old


def _own_fields(value: Case | Step) -> dict[str, Any]:
    return {each.name: getattr(value, each.name) for each in fields(value)}


def _case_fields(origin: Origin) -> dict[str, Any]:
    case = origin.case
    table = origin.entry.table if origin.entry else Table(case.location)
    execution = table.table("execution")
    return {
        **_own_fields(case),
        **_command_fields(execution, table),
        "environment": dict(case.environment),
        "default_environment": dict(case.default_environment),
        "steps": _steps(case, table) if origin.entry else case.steps,
        "expected_failure": _NoReason() if case.expected_failure == "" else case.expected_failure,
        "env": {name: str(value) for name, value in execution.table("env").items()},
        "resources": as_options(table.table("scheduling").get("resources")),
        "depends_on": list(case.needs.depends_on),
        "xfail_reason": case.expected_failure or "",
        "xfail_quiet": bool(table.get("xfail_quiet")),
    }


def _steps(case: Case, table: Table) -> tuple[LoadedStep, ...]:
    execution = table.table("execution")
    listed = execution.get("steps") or ()
    steps = []
    for index, step in enumerate(case.steps):
        own = listed[index] if index < len(listed) else None
        written = _command_fields(own, own) if own else _command_fields(execution, table)
        steps.append(LoadedStep(**_own_fields(step), **written, table=own))
    return tuple(steps)


def _command_fields(how: Table, owner: Table) -> dict[str, Any]:
    """As in symtest-cli, `command` is the program alone, and its other words lead `args`."""
    command = how.get("command")
    program, *words = (split_command(as_written(command)) if command is not None else []) or [""]
    return {
        "command": program,
        "args": [*words, *map(as_written, as_list(how.get("args")))],
        "expected": as_options(owner.get("expected") or {}),
        "timeout": as_options(how.get("timeout")),
        "retry_count": how.get("retry_count") or 0,
        "outputs": list(how.get("outputs") or ()),
    }

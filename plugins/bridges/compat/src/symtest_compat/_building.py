"""From an item of `runner.test_cases` to the Case that runs.

What a program has written or changed goes through the loader of case files, so it is checked and
means the same as there.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from symtest import Case, Invalid, Location, Session, Step, Suite, SymtestError
from symtest_cases.entries import Entry, load_file, split_command
from symtest_documents import Table, as_list, display
from symtest_explain import Written
from symtest_flags import Overrides, Settings, Variant
from symtest_secrets import conceal
from symtest_settings import attach_doubts
from symtest_settings.values import needs
from symtest_system import programs

from ._loaded import LoadedCase, LoadedStep, edits, step_edits
from .cases import EXECUTION, SCHEDULING, TestCase, TestStep

_CASE_FIELDS = {each.name for each in fields(Case)}


def build(item: object, source: Path, session: Session) -> Case:
    """Raises SymtestError if the engine cannot run it."""
    if isinstance(item, LoadedCase):
        return _as_edited(item, session)
    if isinstance(item, Case):
        return item
    if not isinstance(item, TestCase):
        raise SymtestError(f"a test must be a TestCase, and not {type(item).__name__}")
    entry = _given(item, (each.name for each in fields(TestCase)))
    if item.steps:
        entry["steps"] = [*map(_step_entry, item.steps)]
    entry["expected"] = item.expected
    return _load(entry, {}, source, Location(display(source)), session)


def stand_in(item: Any, source: Path, session: Session) -> Case:
    """What selecting and scheduling need of a test that only `run_single_test` can run."""
    place = Location(display(source))
    if not hasattr(item, "name"):
        raise SymtestError(f"a test needs a name, which {type(item).__name__} lacks", place)
    given = _given(item, ("description", "tags", "expected", "xfail_reason", *SCHEDULING))
    should_fail = getattr(item, "expected_failure", False)
    is_quiet = bool(getattr(item, "xfail_quiet", False))
    return Case(
        str(item.name),
        place,
        steps=(),
        source=str(source),
        description=given.get("description", ""),
        tags=tuple(as_list(_tables(given.get("tags"), place))),
        folder=str(session.workspace),
        needs=needs(_tables(given, place)),
        expected_failure=given.get("xfail_reason", "") if should_fail else None,
        traits=(Written(False, given.get("expected", {}), is_quiet), Overrides.of(session)),
    )


def _given(item: object, names: Iterable[str]) -> dict[str, Any]:
    """A timeout of 0 is a mistake for the loader to name. Other empty values are defaults."""
    values = {name: getattr(item, name, None) for name in names}
    return {k: v for k, v in values.items() if v or (k == "timeout" and v is not None)}


def _as_edited(item: LoadedCase, session: Session) -> Case:
    (case, entry), changed = item.origin, edits(item)
    if not changed:
        return case
    own = {name: changed.pop(name) for name in _CASE_FIELDS.intersection(changed)}
    if "steps" in own and not _are_runnable(own["steps"], entry):
        changed["steps"] = own.pop("steps")
    if isinstance(should_fail := own.get("expected_failure"), bool):
        own["expected_failure"] = item.xfail_reason if should_fail else None
    if "tags" in own:
        own["tags"] = tuple(own["tags"])
    if "name" in own and case.id == case.name:
        own.setdefault("id", own["name"])
    if changed:
        if entry is None or case.trait(Variant) is not None:
            raise SymtestError(
                f"cannot change {min(changed)!r} of {case.name!r}, which is not a plain case"
                " of a case file; put a TestCase in its place",
                case.location,
            )
        table = _edited_entry(item, entry, changed)
        fresh = _load(table, entry.setup, Path(case.source), case.location, session)
        case = replace(fresh, namesake=case.namesake)
    return replace(case, **own)


def _are_runnable(steps: Any, entry: Entry | None) -> bool:
    """Whether they are the model's steps as they stand, with nothing to translate."""
    if not steps or not all(isinstance(step, Step) for step in steps):
        return False
    return entry is None or not any(isinstance(step, LoadedStep) for step in steps)


def _edited_entry(item: LoadedCase, entry: Entry, changed: Mapping[str, Any]) -> dict[str, Any]:
    table = {key: value for key, value in entry.table.items() if key != "extends"}
    table["execution"] = execution = dict(entry.table.table("execution"))
    table["scheduling"] = scheduling = dict(entry.table.table("scheduling"))
    for name, value in _with_whole_command(item, changed).items():
        layer = execution if name in EXECUTION else scheduling if name in SCHEDULING else table
        layer[name] = value
    if "steps" in changed:
        execution["steps"] = _edited_steps(item, entry)
    return table


def _edited_steps(item: LoadedCase, entry: Entry) -> list[Any]:
    """The file's own. The model also has a step for a lone command, and one for closing checks."""
    steps = []
    for step in item.steps or ():
        if not isinstance(step, LoadedStep) or step.table is not None:
            steps.append(_step_entry(step))
        elif step.command or step.expected != entry.table.table("expected"):
            raise SymtestError(
                f"step {step.name!r} stands for the command or the checks of {item.name!r} itself;"
                " change those on the test",
                item.location,
            )
    return steps


def _step_entry(step: object) -> object:
    if isinstance(step, LoadedStep):
        return {**(step.table or {}), **_with_whole_command(step, step_edits(step))}
    if isinstance(step, TestStep):
        return _given(step, vars(step)) | {"expected": step.expected or {}}
    return step


def _with_whole_command(
    item: LoadedCase | LoadedStep, changed: Mapping[str, Any]
) -> Mapping[str, Any]:
    """Words have moved from `command` to `args`, so neither can be written without the other."""
    if "command" in changed:
        return {**changed, "args": item.args}
    if "args" in changed and item.command:
        is_one_word = split_command(item.command) == [item.command]
        command = item.command if is_one_word else programs.as_one_word(item.command)
        return {**changed, "command": command}
    return changed


def _load(
    entry: Mapping[str, Any],
    setup: Mapping[str, str],
    source: Path,
    place: Location,
    session: Session,
) -> Case:
    document = {"setup": {"environment_variables": setup}, "test_cases": [entry]}
    suite = Suite(session)
    suite.cases = load_file(source, suite, _tables(document, place))
    if suite.errors:
        raise Invalid(suite.errors)
    if len(suite.cases) != 1:
        count = len(suite.cases)
        raise SymtestError(f"settings make {count} tests of {entry['name']!r}, not one", place)
    conceal(suite)
    for warning in suite.warnings:
        session.warn(*warning)
    if suite.warnings and Settings.of(suite.cases[0]).strict:
        return attach_doubts(suite.cases, suite.warnings, of_one_spec=True)[0]
    return suite.cases[0]


def _tables(value: Any, place: Location) -> Any:
    """Python's values, as a parser would give them."""
    if isinstance(value, Table):
        return value
    if isinstance(value, Mapping):
        table = Table(place)
        for key, item in value.items():
            table.put(str(key), _tables(item, place), place)
        return table
    if isinstance(value, list | tuple | set):
        return [_tables(item, place) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value

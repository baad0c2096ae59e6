"""What of a test a variable must reach, to make its two runs differ.

A variable that stands only in a name, a baseline's path or an expected text does not count.
"""

import dataclasses
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from symtest import Call, Case, SymtestError, Template
from symtest_flags import ReadsVariables, Settings
from symtest_steps import Check
from symtest_steps.compare import as_check


def loaded_values(case: Case) -> list[object]:
    """They change with any variable that the loader fills in."""
    return [part for part in _parts(case) if isinstance(part, str | bytes | int | float | PurePath)]


def late_names(case: Case) -> set[str]:
    """The variables that are filled in while the test runs."""
    names: set[str] = set()
    for part in _parts(case):
        if isinstance(part, Template):
            names.update(part.spelling.names(part))
        elif isinstance(part, tuple) and isinstance(part, ReadsVariables):
            names.update(part.variables_read())
    return names


def _parts(case: Case) -> Iterator[object]:
    parts: list[object] = [
        case.environment,
        case.default_environment,
        Settings.of(case).path,
        [(spec.type, spec.config) for spec in case.fixtures],
        [each for each in case.traits if isinstance(each, ReadsVariables)],
        [*map(_effect, (*case.prepare, *case.calls()))],
    ]
    for part in parts:
        yield part
        if isinstance(part, Mapping):
            parts += part.items()
        elif isinstance(part, tuple | list):
            parts += part
        elif dataclasses.is_dataclass(part) and not isinstance(part, type):
            parts += (getattr(part, field.name) for field in dataclasses.fields(part))


def _effect(call: Call) -> object:
    """Of a check, only the name of what it looks at."""
    if not call.check:
        return call.args, call.options, call.request
    try:
        check = as_check(call) if call.action == "compare" else call.request
    except SymtestError:
        return None  # The call itself will say what is wrong.
    return check.subject if isinstance(check, Check) else None

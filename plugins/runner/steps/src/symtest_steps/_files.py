"""The files that a case's checks will read, as far as they are known before it runs."""

import os
from typing import NamedTuple

from symtest import Call, Case, SymtestError, Template
from symtest_flags import Settings

from ._checks import Check
from ._subjects import File, Outputs


class Files(NamedTuple):
    """Absolute paths. Those within a folder that the test starts afresh are left out."""

    actual: frozenset[str] = frozenset()
    expected: frozenset[str] = frozenset()

    @classmethod
    def of(cls, case: Case) -> "Files":
        actual: list[str | None] = []
        expected: list[str | None] = []
        for step in case.steps:
            for call in step.calls if step.skip is None else ():
                if call.baselines:
                    expected += (each.path for each in call.baselines if not each.span)
                check = _compared(call) if call.action == "compare" else call.request
                if isinstance(check, Check) and isinstance(check.subject, File):
                    actual.append(_path(check.subject, case.folder, case))
                if isinstance(check, Check) and isinstance(check.expected, File):
                    start = Settings.of(case).isolated_from or case.folder
                    expected.append(_path(check.expected, start, case))
        if not any(actual) and not any(expected):
            return _NONE
        listed = case.trait(Outputs) or Outputs({})
        own = tuple(os.path.join(path, "") for path in listed.listed_at)
        fresh = own if listed.are_removed else ()
        return cls(
            frozenset(path for path in actual if path and not path.startswith(fresh)),
            frozenset(path for path in expected if path and not path.startswith(own)),
        )


_NONE = Files()


def outputs(case: Case) -> list[str]:
    listed = case.trait(Outputs)
    return list(listed.listed_at) if listed else []


def _compared(call: Call) -> Check | None:
    from .compare import as_check

    try:
        return as_check(call)
    except SymtestError:
        return None  # The call itself will say what is wrong.


def _path(file: File, folder: str | None, case: Case) -> str | None:
    name = file.name
    if isinstance(name, Template):
        try:
            name = name.spelling.fill(name, case.constants)
        except SymtestError:
            return None  # Only the run can fill in its variable.
    path = os.path.join(folder or "", file.start, name)
    return os.path.normpath(path) if name and os.path.isabs(path) else None

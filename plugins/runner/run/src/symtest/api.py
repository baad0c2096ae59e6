"""Running symtest from Python.

    from symtest import api

    cases = api.select(api.load("tests"), tags="smoke and not slow")
    report = api.run(cases, workers=4, junit_xml="report.xml")
    for result in report.results:
        print(result.case.name, result.status, result.duration)

Further keywords are the options of `symtest run`, with underscores. Bad input raises SymtestError.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from symtest import Case, Report, Reporter, Session, Suite
from symtest_flags import Flags
from symtest_run import Run, open_session

__all__ = ["load", "run", "select"]


def load(
    *paths: str | os.PathLike[str], variables: Mapping[str, object] | None = None, **options: Any
) -> list[Case]:
    """The tests in these files and folders, in any format."""
    assignments = [*_assignments(options.pop("var", ())), *_assignments(variables or {})]
    options["env"] = _assignments(options.get("env", ()), comma="\\,")
    with open_session(
        var=assignments, paths=[os.fspath(path) for path in paths], **options
    ) as session:
        cases = Run(session).load().cases
    _pass_on_warnings(session)
    return cases


def select(
    cases: Iterable[Case], *, names: Iterable[str] = (), tags: str | None = None, **options: Any
) -> list[Case]:
    """Those with one of the names, if any is given, that match the tag expression."""
    wanted = [names] if isinstance(names, str) else list(names)
    with open_session(test_case=wanted, tags=tags, **options) as session:
        suite = Suite(session)
        suite.cases += cases
        chosen = Run(session).select(suite)
    _pass_on_warnings(session)
    return chosen


def run(
    cases: Sequence[Case], *, workers: int = 1, reporters: Iterable[Reporter] = (), **options: Any
) -> Report:
    """Run the tests. It prints nothing unless `quiet=False`."""
    options = {"parallel": workers > 1, "workers": workers} | options
    options["var"] = _assignments(options.get("var", ()))
    options["env"] = _assignments(options.get("env", ()), comma="\\,")
    with open_session(**options) as session:
        run = Run(session)
        if not cases:
            run.select(Suite(session))  # Raises, unless an empty run is allowed.
        run.configure()
        cases = run.adopt(cases)
        listening = session.plugins.all(Reporter) | {repr(each): each for each in reporters}
        if Flags.of(session).quiet:
            listening.pop("console", None)
        report = run.execute(cases, listening)
    _pass_on_warnings(session)
    return report


def _assignments(
    given: str | Iterable[str] | Mapping[str, object] | None, comma: str = ","
) -> list[str]:
    """As the command line would hold them."""
    if isinstance(given, Mapping):
        return [f"{name}={value}".replace(",", comma) for name, value in given.items()]
    return [given] if isinstance(given, str) else list(given or ())


def _pass_on_warnings(session: Session) -> None:
    for warning in session.warnings:
        warnings.warn(str(warning), stacklevel=3)

"""Finding a request's tests, and describing each to CTest."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from symtest import Case, Location, Session, Suite, SymtestError
from symtest_documents import display
from symtest_flags import Facts, set_flags
from symtest_masking import Secrets
from symtest_project import lazy_names
from symtest_run import Run, dependencies
from symtest_secrets import shown

from ._code import Test, as_code, list_item
from ._request import Request
from ._running import SKIP_CODE, Target
from ._timeouts import longest_seconds


def discover(request: Request, outer: Session) -> str:
    """The CMake code that adds the tests."""
    with request.open_session(outer) as session:
        run = Run(session)
        run.configure()
        suite = run.load()
        _require_tests(request.paths, suite)
        # Otherwise a choice by --tag would leave out what its tests depend on.
        Facts.of(session).picks_tests = True
        cases = run.plan(run.select(suite))
        _require_sound_specs(suite, run)
        return as_code(_tests(cases, request, session))


def _require_tests(paths: Sequence[str], suite: Suite) -> None:
    """A run is content with a test in any of its paths."""
    files = {file for case in suite.cases for file in (case.source, case.location.path)}
    spellings = {Path(full(file)) for file in files for full in (os.path.abspath, os.path.realpath)}
    with_tests = {place for file in spellings for place in (file, *file.parents)}
    for path in paths:
        if with_tests.isdisjoint({Path(path), Path(path).resolve()}):
            raise SymtestError("no tests found here", Location(display(path)))


def _require_sound_specs(suite: Suite, run: Run) -> None:
    """Among others, a malformed file of a lazy format is a test that errs. Alone, it is refused."""
    set_flags(run.session, quiet=True)  # Their warnings have been given.
    lazy = lazy_names(run.session)
    for case in {case.source: case for case in suite.cases if case.format in lazy}.values():
        run.reload(case)


def _tests(cases: Sequence[Case], request: Request, session: Session) -> Iterator[Test]:
    names = [request.name_of(case, session) for case in cases]
    graph = dependencies(cases)
    needed = {index for indexes in graph.values() for index in indexes}
    lazy = lazy_names(session)
    for index, (case, name) in enumerate(zip(cases, names, strict=True)):
        format = case.format if case.format in lazy else None
        target = Target(case.source, name, format, Secrets.of(session).names)
        properties = [*_properties(case, session)]
        if index in needed:
            properties.append(("FIXTURES_SETUP", _fixture(name)))
        properties += (("FIXTURES_REQUIRED", _fixture(names[n])) for n in graph.get(index, ()))
        yield Test(name, target.arguments(request), [*properties, *request.properties])


def _fixture(name: str) -> str:
    return list_item(f"symtest:{name}")


def _properties(case: Case, session: Session) -> Iterator[tuple[str, str]]:
    """CTest adds up the values of a list, so each item is given alone."""
    yield "SKIP_RETURN_CODE", str(SKIP_CODE)
    yield "TIMEOUT", str(longest_seconds(case))
    for tag in shown(case.tags, session):
        yield "LABELS", list_item(tag)
    for lock in shown(case.needs.locks, session):
        yield "RESOURCE_LOCK", list_item(lock)
    if case.needs.cores:
        yield "PROCESSORS", str(case.needs.cores)
    if case.needs.seconds:
        yield "COST", str(case.needs.seconds)

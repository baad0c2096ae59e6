"""Running one test for CTest."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import Case, Session, Status, SymtestError
from symtest_documents import display
from symtest_flags import Facts, set_flags
from symtest_masking import Secrets
from symtest_run import Run, dependencies
from symtest_run.following import reachable
from symtest_schedule import cpu_count
from symtest_steps.watching import with_a_start_at

from ._request import Request

SKIP_CODE = 77


class Target(NamedTuple):
    """One test, and what it takes to load its spec without the rest of the suite."""

    source: str
    name: str
    format: str | None
    secrets: Sequence[str]
    """The names that the whole suite declares."""

    def arguments(self, request: Request) -> list[str]:
        words = ["cmake", f"--run={request.file}", f"--source={self.source}", f"--test={self.name}"]
        if self.format:
            words.append(f"--source-format={self.format}")
        return [*words, *(f"--mask={name}" for name in self.secrets)]


def run_test(request: Request, target: Target, outer: Session) -> int:
    """Returns the exit code, which is never the tested program's."""
    with request.open_session(outer) as session:
        run = Run(session)
        run.configure()
        Facts.of(session).is_one_of_many = True
        if target.format:
            set_flags(session, spec_format=target.format)
        Secrets.of(session).declare(target.secrets)
        cases = run.load([target.source]).cases
        names = [request.name_of(case, session) for case in cases]
        if names.count(target.name) != 1:
            spec = display(target.source)
            raise SymtestError(f"{spec} no longer has the test {target.name!r}; run ctest again")
        index, graph = names.index(target.name), dependencies(cases)
        has_dependants = any(index in others for others in graph.values())

        # CTest holds a dependant back after a failure, but not after a skip. So skips leave a mark.
        mark = _mark("skipped", target.name, request)
        mark.unlink(missing_ok=True)
        needed = (names[other] for other in graph.get(index, ()))
        if skipped := [name for name in needed if _mark("skipped", name, request).exists()]:
            print(f"SKIP    {target.name}  it depends on {skipped[0]}, which was skipped")
            code = SKIP_CODE
        else:
            if has_dependants:
                _mark("started", target.name, request).touch()
            earlier = [_mark("started", names[each], request) for each in reachable(index, graph)]
            code = _execute(_after(earlier, cases[index]), run)
        if code == SKIP_CODE and has_dependants:
            mark.touch()
        return code


def _mark(event: str, name: str, request: Request) -> Path:
    return request.file.with_name(f"{event}-{hashlib.sha256(name.encode()).hexdigest()[:16]}")


def _after(marks: Sequence[Path], case: Case) -> Case:
    """So that a result from before its dependencies began is known to be stale."""
    times = [mark.stat().st_mtime_ns for mark in marks if mark.exists()]
    return with_a_start_at(case, min(times)) if times else case


def _execute(case: Case, run: Run) -> int:
    if cores := case.needs.cores:
        # Only a parallel run tells a command its share of the cores.
        set_flags(run.session, parallel=True, workers=min(cores, cpu_count()))
    report = run.execute([case])
    if not report.results:
        raise SymtestError(f"a plugin took {case.name!r} out of the run")
    if not report.ok:
        return 1
    return SKIP_CODE if report.count(Status.SKIPPED) == len(report.results) else 0

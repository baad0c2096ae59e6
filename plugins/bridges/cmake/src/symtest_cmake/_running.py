"""Running one test for CTest."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import Case, Session, Status, SymtestError
from symtest_documents import display
from symtest_flags import set_flags
from symtest_masking import Secrets
from symtest_run import Run, dependencies
from symtest_schedule import cpu_count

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
        if target.format:
            set_flags(session, spec_format=target.format)
        Secrets.of(session).declare(target.secrets)
        cases = run.load([target.source]).cases
        names = [request.name_of(case, session) for case in cases]
        if names.count(target.name) != 1:
            spec = display(target.source)
            raise SymtestError(f"{spec} no longer has the test {target.name!r}; run ctest again")
        index, graph = names.index(target.name), dependencies(cases)

        # CTest holds a dependant back after a failure, but not after a skip. So skips leave a mark.
        mark = _skip_mark(target.name, request)
        mark.unlink(missing_ok=True)
        needed = (names[other] for other in graph.get(index, ()))
        if skipped := [name for name in needed if _skip_mark(name, request).exists()]:
            print(f"SKIP    {target.name}  it depends on {skipped[0]}, which was skipped")
            code = SKIP_CODE
        else:
            code = _execute(cases[index], run)
        if code == SKIP_CODE and any(index in others for others in graph.values()):
            mark.touch()
        return code


def _skip_mark(name: str, request: Request) -> Path:
    return request.file.with_name(f"skipped-{hashlib.sha256(name.encode()).hexdigest()[:16]}")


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

"""From loaded cases to a report."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from symtest import (
    Case,
    Executor,
    Problem,
    Report,
    Reporter,
    Result,
    Selector,
    Session,
    Suite,
    SymtestError,
)


def select(suite: Suite) -> list[Case]:
    """The cases that the session's options ask for. Choosing none is an error, unless allowed."""
    session = suite.session
    selectors = sorted(session.plugins.all(Selector).values(), key=lambda each: each.order)
    cases: Sequence[Case] = suite.cases
    for selector in selectors:
        cases = selector.select(cases, suite)
    if cases or session.option("allow_empty"):
        return list(cases)
    if not suite.cases:
        raise SymtestError(f"no tests found in {', '.join(session.option('paths') or '.')}")
    asked = " ".join(filter(None, (selector.describe(session) for selector in selectors)))
    raise SymtestError(f"none of the {len(suite.cases)} tests matches {asked}")


def execute(session: Session, cases: Sequence[Case], reporters: Mapping[str, Reporter]) -> Report:
    """Run the cases, tear the run down, and report. An interrupt is raised again after that."""
    planned = _repeated(cases, session.option("repeat", 1))
    session.plugins.hook.symtest_plan(session=session, cases=planned)
    executor = session.plugins.get(Executor, _execution_mode(session))
    recorder = _Recorder(session, reporters)
    started, clock = time.time(), time.monotonic()
    recorder.tell("start", session, planned)
    stop: BaseException | None = None
    try:
        executor.execute(session, planned, recorder)
    except (KeyboardInterrupt, SymtestError, BrokenPipeError) as error:
        stop = error
    missing = len(planned) - len(recorder.results)
    if missing or stop:
        cause = "interrupted" if isinstance(stop, KeyboardInterrupt) else "stopped"
        recorder.errors.append(
            Problem(f"{cause} with {missing} of {len(planned)} tests unfinished")
        )
    recorder.errors += session.tear_down()
    names = {Path(case.source).stem for case in planned}
    report = Report(
        names.pop() if len(names) == 1 else "symtest",
        len(planned),
        tuple(recorder.results),
        started,
        time.monotonic() - clock,
        tuple(recorder.errors),
    )
    recorder.conclude(report)
    if stop := stop or recorder.broken:
        raise stop
    return report


def replay(session: Session, report: Report, reporters: Mapping[str, Reporter]) -> Report:
    """Report on tests that ran elsewhere, and record them as a run here would."""
    cases = [result.case for result in report.results]
    session.plugins.hook.symtest_plan(session=session, cases=cases)
    recorder = _Recorder(session, reporters)
    recorder.tell("start", session, cases)
    for result in report.results:
        recorder.started(result.case)
        recorder.tell("case_finished", result)
    recorder.conclude(report)
    if recorder.broken:
        raise recorder.broken
    return report


def _repeated(cases: Sequence[Case], times: int) -> list[Case]:
    def copy(case: Case) -> Case:
        # Copies that share a working folder would overwrite each other's files.
        own = (f"{case.source}::{case.id}",) if case.folder else ()
        return replace(case, needs=case.needs._replace(locks=case.needs.locks + own))

    return list(cases) if times == 1 else [copy(case) for _ in range(times) for case in cases]


def _execution_mode(session: Session) -> str:
    options = session.options
    if jobs := session.option("j"):
        options.parallel, options.workers = True, jobs
    mode: str = session.option("execution_mode", "thread")
    # symtest-cli ignores its two modes without --parallel.
    if mode in ("thread", "process") and not session.option("parallel"):
        return "serial"
    return mode


class _Recorder:
    """Settles each result, keeps it, and tells the reporters, one thread at a time."""

    def __init__(self, session: Session, reporters: Mapping[str, Reporter]) -> None:
        self.session = session
        self.reporters = dict(reporters)
        self.results: list[Result] = []
        self.errors: list[Problem] = []
        self.broken: BaseException | None = None
        self._lock = threading.Lock()

    def started(self, case: Case) -> None:
        with self._lock:
            self.tell("case_started", case)

    def finished(self, result: Result) -> Result:
        with self._lock:
            settle = self.session.plugins.hook.symtest_settle
            result = settle(session=self.session, result=result) or result
            self.results.append(result)
            self.tell("case_finished", result)
            return result

    def conclude(self, report: Report) -> None:
        try:
            self.session.plugins.hook.symtest_finish(session=self.session, report=report)
        finally:
            self.tell("finish", self.session, report)

    def tell(self, event: str, *args: object) -> None:
        """A reporter that breaks is dropped and fails the run; the others still report."""
        for name, reporter in list(self.reporters.items()):
            try:
                getattr(reporter, event)(*args)
            except (Exception, SystemExit) as error:
                del self.reporters[name]
                expected = isinstance(error, OSError | SymtestError) or self.session.option("debug")
                blame = self.session.plugins.blame("reporter", name, error)
                self.broken = self.broken or (error if expected else blame)
                if isinstance(error, BrokenPipeError) or event == "start":
                    self.session.cancel()

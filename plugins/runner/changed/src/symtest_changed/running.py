"""A run that leaves out what has not changed."""

import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from symtest import (
    Case,
    Executor,
    Listener,
    Problem,
    Report,
    Result,
    Session,
    Status,
    SymtestError,
    hookimpl,
    run_case,
)
from symtest_flags import Change, Facts, Flags
from symtest_masking import Secrets
from symtest_processes import find_program
from symtest_schedule import Capacity, schedule
from symtest_settings import with_warning

from . import record
from ._reasons import Reasons, companies, shared_fixture_names
from .fingerprints import Fingerprint, Fingerprints
from .observations import Observation, Start
from .record import Entry, Record
from .states import Input, States

if TYPE_CHECKING:
    from ._tracing import Tracer

_UNCHANGED = "unchanged since it last passed"


class ChangedRun(Executor):
    """It is the executor of its session."""

    def __init__(self, session: Session) -> None:
        self.guess: Callable[[Case, States], Observation] | None = None
        """For a caller that can do with a guess at a test's inputs, if they cannot be observed."""
        self.record: Record | None = None
        """A caller may give the one to go by. After the run it has the new entries too."""
        self._session = session
        self._strace = _find_strace(session)
        self._tracer: Tracer | None = None
        self._is_probed = False
        self._lock = threading.Lock()
        self._news: dict[str, Entry] = {}

    @classmethod
    def of(cls, session: Session) -> "ChangedRun":
        if cls not in session.facts:
            session.facts[cls] = cls(session)
        run: ChangedRun = session.facts[cls]
        return run

    def warm_up(self) -> None:
        """Start a worker now, for a run that is yet to be loaded."""
        if tracer := self._working_tracer():
            tracer.warm_up()

    def take_over(self, cases: Sequence[Case]) -> None:
        session, flags = self._session, Flags.of(self._session)
        if flags.repeat > 1:
            raise SymtestError("--changed cannot go with --repeat")
        if flags.forgetful or not flags.runs_here:
            session.warn("--changed has no effect under pytest or on a cluster, so every test runs")
            return
        if not self._strace and not self._is_probed:
            self._is_probed = True
            self._cannot_trace("needs strace" if sys.platform == "linux" else "needs Linux")
        if not self._strace and not self.guess:
            return
        self.record = self.record or (record.read(session) if self._strace else Record({}, {}))
        self._states = States(self.record.digests)
        self._digests_known = len(self.record.digests)
        self._fingerprints = Fingerprints(session)
        self._has_references = bool(flags.against_variables)
        # Before other plugins add what is true only of this run.
        self._chosen = {session.key(case): case for case in cases}
        self._specs = {key: self._fingerprints.of_spec(case) for key, case in self._chosen.items()}
        self._reasons = Reasons(
            session, self._chosen, self.record.tests, self._states, self._fingerprint
        )
        session.plugins.register(self)
        Facts.of(session).executor = self

    def _cannot_trace(self, cause: str) -> None:
        cure = "every test runs"
        if self.guess:
            cure = "only specs, baselines, inputs and programs are watched"
        self._session.warn(f"observing what tests read {cause}, so {cure}")

    def _working_tracer(self) -> "Tracer | None":
        with self._lock:
            if self._strace and not self._is_probed:
                from ._tracing import Tracer

                self._is_probed, tracer = True, Tracer(self._session, self._strace)
                if trouble := tracer.trouble():
                    self._cannot_trace(f"does not work here ({trouble})")
                self._tracer = None if trouble else tracer
            return self._tracer

    def _fingerprint(self, case: Case) -> Fingerprint:
        spec = self._specs.get(self._session.key(case), "")
        if self._has_references:  # Planning has given the case its other side.
            spec += self._fingerprints.of_spec(case)
        return self._fingerprints.of(spec, case)

    def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None:
        flags = Flags.of(session)
        is_parallel = flags.parallel and flags.execution_mode != "serial"
        capacity = Capacity.local(session, cases) if is_parallel else Capacity()
        schedule(session, cases, listener, capacity, self._run_or_leave_out)

    def _run_or_leave_out(self, case: Case, slot: int) -> Result:
        key = self._session.key(case)
        reason = "it ran earlier in this run" if key in self._news else self._reasons.of(case)
        if reason is None:
            facts = (Change(None),)
            return Result(case, Status.SKIPPED, reason=_UNCHANGED, started=time.time(), facts=facts)
        # If the run ends before the test does, its old entry must not stay.
        self._news[key] = Entry(self._fingerprint(case), Observation(doubt="it did not finish"))
        try:
            result, seen = self._run(case, slot)
        finally:
            self._states.forget()
        self._news[key] = self._news[key]._replace(observation=seen)
        self._reasons.note_run(case, seen)
        return replace(result, facts=(*result.facts, Change(reason)))

    def _run(self, case: Case, slot: int) -> tuple[Result, Observation]:
        if not (tracer := self._working_tracer()):
            unknown = Observation(doubt="it could not be traced")
            seen = self.guess(case, self._states) if self.guess else unknown
            return run_case(self._session, case), seen
        result, seen = tracer.run(case, slot, self._start(case), self._states)
        if result.status in (Status.PASSED, Status.SKIPPED):
            return result, seen
        # Tracing can change a verdict: a leak checker, for one, refuses to work under it.
        result = tracer.run_untraced(case, slot)
        if result.status is Status.PASSED:
            # The second run may also have passed on what the first one left.
            doubt = "it failed while traced, and then passed untraced; try it without --changed"
            result = with_warning(result, Problem(doubt, case.location))
        return result, seen._replace(doubt="it did not pass while traced")

    def _start(self, case: Case) -> Start:
        assert self.record
        begun, earlier = time.time_ns(), self.record.tests.get(self._session.key(case))
        likely = [Input(case.folder, "listing")] if case.folder else []
        if earlier:
            written = {what.path for what in earlier.observation.outputs}
            inputs = earlier.observation.inputs
            likely += (what for what in inputs if what.kind == "listing" or what.path in written)
        return Start(begun, {what: self._states.now(what) for what in likely})

    @hookimpl
    def symtest_finish(self, session: Session, report: Report) -> None:
        """Only now is each verdict final, and all known that a shared fixture has read."""
        assert self.record
        shared = self._tracer.shared_fixtures(self._states) if self._tracer else Observation()
        if report.errors:
            shared = shared._replace(doubt="its run ended with an error")
        ran = {session.key(result.case): result for result in report.results}
        for key, (fingerprint, seen) in self._news.items():
            if (result := ran.get(key)) and shared_fixture_names(result.case):
                seen = seen.joined(shared)
            seen = _without_secrets(seen._replace(doubt=_doubt(result) or seen.doubt), session)
            self._news[key] = Entry(fingerprint, seen)
        known = companies(self._chosen, self.record.tests | self._news)
        for key, (fingerprint, seen) in self._news.items():
            self._news[key] = Entry(fingerprint._replace(company=known.get(key, "")), seen)
        self.record.tests.update(self._news)
        has_news = self._news or len(self.record.digests) > self._digests_known
        if has_news and self._strace and (self._tracer or not self.guess):
            record.save(session, self._news, self.record.digests)


def _find_strace(session: Session) -> str | None:
    if sys.platform != "linux":
        return None
    return find_program("strace", session.environment.get("PATH"), session.workspace)


def _without_secrets(seen: Observation, session: Session) -> Observation:
    if not (secrets := Secrets.of(session)):
        return seen
    inputs, outputs = (
        {what: state for what, state in each.items() if not secrets.held_in(f"{what.path} {state}")}
        for each in (seen.inputs, seen.outputs)
    )
    doubt = seen.doubt and secrets.mask(seen.doubt)
    if len(inputs) + len(outputs) < len(seen.inputs) + len(seen.outputs):
        doubt = "the path of one of its files holds a secret, which is not stored"
    return seen._replace(inputs=inputs, outputs=outputs, doubt=doubt)


def _doubt(result: Result | None) -> str | None:
    if not result or result.status is not Status.PASSED:
        return "it did not pass last time"
    if result.flaky or result.updated or any(step.resumed for step in result.steps):
        return "it passed last time only with a retry, an update or --resume"
    return None

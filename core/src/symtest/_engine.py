"""The one engine: it takes a case through its fixtures and steps, and returns a result.

After a failure, the checks directly under the failed call still run, since they have no effects
and may show that a new baseline would not be enough. Then the test stops, unless it keeps going.
"""

import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from ._context import Context
from ._errors import Cancelled, Failed, Finished, PluginError, Skipped, SymtestError, culprit
from ._fixtures import enter_fixture
from ._model import Call, Case, Step
from ._results import Attempt, Failure, Outcome, Result, Status, StepResult
from ._session import Session


def run_case(session: Session, case: Case) -> Result:
    """Run one test here and now. Only Cancelled escapes: any other trouble is in the result."""
    started, clock = time.time(), time.monotonic()
    try:
        run = _Run(Context(session, case))
    except OSError as error:
        return errored(case, f"cannot make a working folder: {error}")
    try:
        run.guard(run.proceed, "hook", "")
    finally:
        run.tear_down()
    result = Result(
        case,
        run.verdict(),
        tuple(run.failures),
        tuple(run.steps),
        reason=str(run.ending) if isinstance(run.ending, Skipped) else "",
        warnings=tuple(dict.fromkeys(run.context.warnings)),
        attachments=tuple(run.context.attachments),
        started=started,
        duration=time.monotonic() - clock,
        superseded=tuple(run.superseded),
        facts=tuple(run.context.facts),
    )
    return session.plugins.hook.symtest_ended(session=session, result=result) or result


def errored(case: Case, message: str) -> Result:
    """The result of a test that could not be run, or whose worker was lost."""
    failure = Failure(message, case.location, "execution_error", Status.ERROR, fault=True)
    return Result(case, Status.ERROR, (failure,), started=time.time())


class _Run:
    def __init__(self, context: Context) -> None:
        self.context, self.case, self.session = context, context.case, context.session
        self.failures: list[Failure] = []
        self.steps, self.superseded = list[StepResult](), list[StepResult]()
        self.ending: Skipped | Finished | None = None

    def proceed(self) -> None:
        hook = self.session.plugins.hook
        hook.symtest_begin(context=self.context)
        self.steps += hook.symtest_recall(context=self.context) or ()
        if not self.steps:
            self.failures += _failures(self.perform(self.case.prepare))
        for index, spec in enumerate(self.case.fixtures):
            if not self.failures and not self.ending:
                self.context.location = spec.location
                self.guard(partial(enter_fixture, self.context, index), "fixture", spec.type)
        if self.failures:
            return
        for step in self.case.steps[len(self.steps) :]:
            if self.ending or self.stops(self.failures):
                break
            self.steps.append(self.run_step(step))
            self.failures += _failures(self.steps[-1].outcomes)
            hook.symtest_step_finished(context=self.context, steps=self.steps)

    def run_step(self, step: Step) -> StepResult:
        if step.skip is not None:
            return StepResult(step.name, Status.SKIPPED)
        attempts: list[Attempt] = []
        earlier_outputs = len(self.context.outputs)
        while True:
            clock = time.monotonic()
            outcomes = self.perform(step.calls)
            failures = _failures(outcomes)
            status = failures[0].status if failures else Status.PASSED
            message = failures[0].message if failures else ""
            attempts.append(Attempt(status, message, time.monotonic() - clock))
            duration = sum(attempt.duration for attempt in attempts)
            ran = StepResult(step.name, status, duration, tuple(outcomes), tuple(attempts))
            if not failures or len(attempts) > step.retries or any(f.fault for f in failures):
                return ran
            self.superseded.append(ran)
            del self.context.outputs[earlier_outputs:]

    def perform(self, calls: Iterable[Call]) -> list[Outcome]:
        context, stopping = self.context, False
        outcomes = context.outcomes = list[Outcome]()
        for call in calls:
            if self.session.cancelled.is_set():
                raise Cancelled
            if self.ending or (stopping and not (call.check and outcomes[-1].call.check)):
                break
            context.call, context.location, context.comparison = call, call.location, None
            known = len(context.outputs)
            if failure := self.attempt(partial(context.perform, call), "action", call.action):
                failure = replace(failure, kind=failure.kind or call.check or call.action)
                stopping = stopping or self.stops([failure])
            output = context.output.excerpt() if len(context.outputs) > known else None
            outcomes.append(Outcome(call, failure, output, context.comparison))
        return outcomes

    def stops(self, failures: Sequence[Failure]) -> bool:
        if self.case.keep_going:
            return False
        accepting = self.session.accepts_baselines and self.case.expected_failure is None
        return any(not (accepting and failure.proposals) for failure in failures)

    def attempt(self, work: Callable[[], object], kind: str, name: str) -> Failure | None:
        """Run a plugin's code, and turn whatever it raises into a failure."""
        try:
            work()
        except (Skipped, Finished) as ending:
            self.ending = ending
        except Failed as failed:
            place = failed.failure.location or self.context.location
            return replace(failed.failure, location=place)
        except (SymtestError, OSError) as error:
            return self.trouble(error)
        except (Exception, SystemExit) as error:
            return self.trouble(self.session.plugins.blame(kind, name or culprit(error), error))
        return None

    def trouble(self, error: Exception) -> Failure:
        if self.session.option("debug"):
            self.context.attach("traceback", traceback.format_exc().encode())
        place, fault = self.context.location, isinstance(error, PluginError)
        return Failure(str(error), place, "execution_error", Status.ERROR, fault=fault)

    def guard(self, work: Callable[[], object], kind: str, name: str) -> None:
        """For work around the steps, whose failure is a fault."""
        if failure := self.attempt(work, kind, name):
            self.failures.append(replace(failure, kind=failure.kind or kind, fault=True))

    def tear_down(self) -> None:
        self.context.location = self.case.location
        for resource in self.context.resources.values() if self.failures else ():
            self.guard(partial(resource.explain, self.context), "fixture", "")
        while self.context.cleanups:
            self.guard(self.context.cleanups.pop(), "teardown", "")
        self.guard(self.context.close, "teardown", "")

    def verdict(self) -> Status:
        if not self.failures:
            if isinstance(self.ending, Skipped):
                return Status.SKIPPED
            return Status.PASSED if self.case.expected_failure is None else Status.XPASSED
        if self.case.expected_failure is None:
            return self.failures[0].status
        unjudged = any(each.fault or each.status is Status.ERROR for each in self.failures)
        return Status.ERROR if unjudged else Status.XFAILED


def _failures(outcomes: Iterable[Outcome]) -> list[Failure]:
    return [outcome.failure for outcome in outcomes if outcome.failure]

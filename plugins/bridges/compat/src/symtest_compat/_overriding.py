"""A run in which a program's own `run_single_test` gives each verdict.

The shared scheduler calls it for each test, and its answer becomes a Result like any other. So
dependencies, `--last-failed`, the history and the updating of baselines all go by that answer.
"""

from __future__ import annotations

import copy
import os
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from symtest import (
    Case,
    Executor,
    Failure,
    Listener,
    Report,
    Result,
    Session,
    Status,
    SymtestError,
    errored,
    run_case,
)
from symtest_flags import Flags, set_flags
from symtest_run import Run
from symtest_schedule import Capacity, schedule, schedule_here
from symtest_secrets import shown

from ._details import detail_of
from ._tests import Tests, state_of

_EXECUTOR = "run_single_test"


@dataclass
class _Turn:
    """One call of the override."""

    case: Case
    result: Result | None = None
    """What the engine found, if the override asked it."""
    told: Mapping[str, Any] | None = None
    """That result, as the override got it."""
    awaits_update: bool = False


class Overriding:
    def __init__(self, run: Run, tests: Tests, override: Callable[[Any], object]) -> None:
        self._session, self._tests, self._override = run.session, tests, override
        self._thread = threading.local()
        self._additions: dict[tuple[str, float], Mapping[str, Any]] = {}
        self._states = {key: state_of(item) for key, item in tests.items.items()}

    def take_over(self) -> None:
        """Become the session's executor. The override lives in this process, so it uses threads."""
        mode = Flags.of(self._session).execution_mode
        if not Flags.of(self._session).runs_here:
            raise SymtestError(f"execution mode {mode!r} cannot call your own run_single_test")
        judge = self._judge

        class Calling(Executor):
            def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None:
                if Flags.of(session).parallel and mode != "serial":
                    schedule(session, cases, listener, Capacity.local(session, cases), judge)
                else:  # In the caller's thread, where its setups made their connections.
                    schedule_here(session, cases, listener, judge)

        self._session.plugins.provide(_EXECUTOR, Calling)
        set_flags(self._session, execution_mode=_EXECUTOR)

    def run_inherited(self, item: object) -> dict[str, Any]:
        """What `super().run_single_test(item)` does during the run."""
        session, turn = self._session, getattr(self._thread, "turn", None)
        session.environment = dict(os.environ)  # The override may have changed it.
        result = run_case(session, self._tests.adjust(self._case_for(item, turn)))
        detail = raw_detail(result, session)
        if turn is None or turn.awaits_update:
            return detail
        if session.accepts_baselines and result.proposals:
            # The update follows the override, which must see a pass to make its further checks.
            turn.awaits_update = True
            labels = list(dict.fromkeys(proposal.label for proposal in result.proposals))
            detail |= {"status": "passed", "message": "", "failure_kind": None}
            detail |= {"compare_failures": [], "baseline_updated": labels}
        turn.result, turn.told = result, copy.deepcopy(detail)
        return detail

    def _case_for(self, item: object, turn: _Turn | None) -> Case:
        if turn is None:
            return self._tests.build_late(item)
        key = self._session.key(turn.case)
        if turn.case.steps and state_of(item) == self._states[key]:
            return turn.case
        case = self._tests.build_late(item)
        return replace(
            case,
            default_environment={**case.default_environment, **turn.case.default_environment},
            expected_failure=turn.case.expected_failure,
        )

    def _judge(self, case: Case, _slot: int) -> Result:
        key, started, clock = self._session.key(case), time.time(), time.monotonic()
        turn = self._thread.turn = _Turn(case)
        try:
            answer = self._ask(key)
        except SymtestError as error:
            return errored(case, str(error))
        except (Exception, SystemExit) as error:
            return errored(case, _raised(error))
        finally:
            self._thread.turn = None
        told = turn.told or {}
        self._additions[key, started] = {
            name: value
            for name, value in answer.items()
            if name != "status" and not _is_as_told(name, value, told)
        }
        return replace(_result(answer, turn), started=started, duration=time.monotonic() - clock)

    def _ask(self, key: str) -> Mapping[str, Any]:
        if (item := self._tests.items.get(key)) is None:
            raise SymtestError("a plugin added this test, so run_single_test cannot get it")
        excuse = getattr(item, "expected_failure", None)
        answer = self._override(item)
        if bool(getattr(item, "expected_failure", None)) != bool(excuse):
            raise SymtestError("set expected_failure in load_test_cases, not in run_single_test")
        if not isinstance(answer, Mapping) or answer.get("status") not in [*Status]:
            raise SymtestError(
                "run_single_test must return a dict with a 'status' such as 'passed' or"
                f" 'failed', but returned {answer!r:.200}"
            )
        return answer

    def add_answers(self, report: Report, details: Sequence[dict[str, Any]]) -> None:
        """Put into each detail what the override added or changed."""
        for result, detail in zip(report.results, details, strict=True):
            added = self._additions.get((self._session.key(result.case), result.started), {})
            detail.update(shown(added, self._session))


def raw_detail(result: Result, session: Session) -> dict[str, Any]:
    """As `run_single_test` gives it: it is the run that applies `expected_failure`."""
    detail = detail_of(result, session)
    if result.status is Status.XPASSED:
        detail |= {"status": "passed", "message": "", "next_action_hint": None}
    elif result.status is Status.XFAILED:
        detail["status"] = "timeout" if result.failures[0].status is Status.TIMEOUT else "failed"
    return detail


def _is_as_told(name: str, value: object, told: Mapping[str, Any]) -> bool:
    return name in told and type(value) is type(told[name]) and value == told[name]


def _raised(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"run_single_test raised {error!r} at {frame.filename}:{frame.lineno}"


def _result(answer: Mapping[str, Any], turn: _Turn) -> Result:
    case, status = turn.case, Status(answer["status"])
    if turn.result and turn.told and status == turn.told["status"]:
        return turn.result
    result = turn.result or Result(case, status)
    message = str(answer.get("message") or "")
    if status is Status.SKIPPED:
        return replace(result, status=status, failures=(), reason=message)
    should_fail = case.expected_failure is not None
    if status in (Status.PASSED, Status.XPASSED):
        return replace(result, status=Status.XPASSED if should_fail else status, failures=())
    kind = str(answer.get("failure_kind") or "")
    could_not_run = status is Status.ERROR or kind == "execution_error"
    # With no proposal, so that no baseline comes from a test which the override has failed.
    message = message or "run_single_test has failed it"
    failure = Failure(message, case.location, kind, Status.ERROR if could_not_run else status)
    if could_not_run:
        status = Status.ERROR
    elif should_fail and result.status is not Status.ERROR:
        status = Status.XFAILED
    return replace(result, status=status, failures=(failure,))

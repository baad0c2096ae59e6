"""The one scheduler. Each slot is a thread that takes the next test and waits for its result."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from symtest import Cancelled, Case, Listener, Result, Session, Status
from symtest_flags import Facts, Flags, is_unchanged

from ._capacity import Capacity, with_thread_variables
from ._queue import Queue

RunOne = Callable[[Case, int], Result]
_CLEANUP_SECONDS = 15
_SIGNAL_SECONDS = 0.2
"""On Windows, Ctrl-C is heard only between waits."""


def schedule(
    session: Session, cases: Sequence[Case], listener: Listener, capacity: Capacity, run: RunOne
) -> None:
    """Call `run(case, slot)` for each case, from `capacity.slots` threads."""
    _Scheduler(session, cases, listener, capacity, run).run_all()


def schedule_here(session: Session, cases: Sequence[Case], listener: Listener, run: RunOne) -> None:
    """The same in the caller's thread, for one that has its own ways to interrupt a test."""
    scheduler = _Scheduler(session, cases, listener, Capacity(), run)
    while (index := scheduler.take()) is not None:
        scheduler.run_one(index, 0)


class _Scheduler:
    def __init__(
        self,
        session: Session,
        cases: Sequence[Case],
        listener: Listener,
        capacity: Capacity,
        run: RunOne,
    ) -> None:
        self.session = session
        self.cases = cases
        self.listener = listener
        self.capacity = capacity
        self.run = run
        self.queue = Queue(cases, capacity, Facts.of(session).mean_seconds)
        self.fails_fast = Flags.of(session).fail_fast
        self.changed = threading.Condition()
        self.stopped_by: str | None = None
        self.error: BaseException | None = None

    def run_all(self) -> None:
        self.session.on_cancel(self.wake)
        # Events, not Thread.join, which a signal can leave believing that a thread has ended.
        done = [threading.Event() for _ in range(min(self.capacity.slots, len(self.cases)))]
        try:
            for slot, event in enumerate(done):
                threading.Thread(target=self.work, args=(slot, event), daemon=True).start()
            for event in done:
                while not event.wait(_SIGNAL_SECONDS):
                    pass
        except BaseException:
            self.session.cancel()
            deadline = time.monotonic() + _CLEANUP_SECONDS
            for event in done:
                event.wait(deadline - time.monotonic())
            raise
        if self.error:
            raise self.error
        if self.stopped_by is not None:
            for index in sorted(self.queue.unstarted):
                self.skip(index, f"--fail-fast: {self.stopped_by!r} failed")

    def wake(self) -> None:
        with self.changed:
            self.changed.notify_all()

    def work(self, slot: int, done: threading.Event) -> None:
        try:
            while (index := self.take()) is not None:
                self.run_one(index, slot)
        except Cancelled:
            pass
        except BaseException as error:
            self.error = self.error or error
            self.session.cancel()
        finally:
            done.set()

    def take(self) -> int | None:
        with self.changed:
            while self.queue.unstarted and self.stopped_by is None:
                if self.session.cancelled.is_set():
                    break
                if (index := self.queue.take()) is not None:
                    return index
                self.changed.wait()
            self.changed.notify_all()
            return None

    def run_one(self, index: int, slot: int) -> None:
        case = self.cases[index]
        self.listener.started(case)
        cores = min(self.queue.cores[index], self.capacity.most_cores)
        result = self.run(with_thread_variables(case, cores), slot)
        result = replace(result, case=case, worker=result.worker or str(slot + 1))
        status = self.listener.finished(result).status
        is_satisfied = status in (Status.PASSED, Status.XFAILED) or is_unchanged(result)
        with self.changed:
            doomed = self.queue.finish(index, satisfied=is_satisfied)
            if status.fails_run and self.fails_fast and self.stopped_by is None:
                self.stopped_by = case.name
            self.changed.notify_all()
        for dependant, cause in doomed:
            self.skip(dependant, f"it depends on {self.cases[cause].name!r}, which did not pass")

    def skip(self, index: int, reason: str) -> None:
        case = self.cases[index]
        self.listener.finished(Result(case, Status.SKIPPED, reason=reason, started=time.time()))

from __future__ import annotations

from collections.abc import Sequence

from symtest import Case, Executor, Listener, Result, Session
from symtest_schedule import Capacity, schedule

from ._remote import Worker


class Processes(Executor):
    def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None:
        workers: dict[int, Worker] = {}

        def run(case: Case, slot: int) -> Result:
            if slot not in workers or workers[slot].lost:
                workers[slot] = Worker(session)
            return workers[slot].run(case)

        schedule(session, cases, listener, Capacity.local(session, cases), run)

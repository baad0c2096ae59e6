from __future__ import annotations

from collections.abc import Sequence

from symtest import Case, Executor, Listener, Session, run_case

from ._capacity import Capacity
from ._scheduler import schedule


class Serial(Executor):
    def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None:
        schedule(session, cases, listener, Capacity(), lambda case, _: run_case(session, case))


class Threads(Executor):
    def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None:
        capacity = Capacity.local(session, cases)
        schedule(session, cases, listener, capacity, lambda case, _: run_case(session, case))

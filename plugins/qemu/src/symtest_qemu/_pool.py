"""Machines made ahead of need. Each serves one test, and is then thrown away."""

from __future__ import annotations

import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from symtest import Cancelled, Context, Failed, Session

from ._accelerator import accelerator
from ._machine import Machine
from ._settings import Settings
from ._template import StartFailed, template


class Pool:
    def __init__(self, name: str, settings: Settings, session: Session) -> None:
        """The settings must be resolved."""
        self.name = name
        self.settings = replace(settings, accel=accelerator(name, settings, session))
        self._session = session
        context = Context(session)
        session.defer(context.close)
        self._template = template(name, self.settings, context)
        self._spares: deque[Future[Machine]] = deque()
        self._busy: set[object] = set()
        self._demand = 0
        self._change = threading.Condition()
        self._threads = ThreadPoolExecutor(settings.pool)
        # Spares start with a session of their own, so that the end of the run need not wait.
        self._own = Session(session.plugins)
        self._own.environment = session.environment
        session.defer(self._close)
        session.on_cancel(self._own.cancelled.set)

    def acquire(self, *, may_wait: bool = True) -> Machine:
        """A test that already has a machine may not wait: two such could wait for each other."""
        slot = object()
        with self._change:
            while may_wait and len(self._busy) >= self.settings.pool:
                if self._session.cancelled.is_set():
                    raise Cancelled
                self._change.wait(0.05)
            self._busy.add(slot)
            # If a spare was not ready in time, make one more ahead.
            late = bool(self._spares) and not self._spares[0].done()
            self._demand = max(self._demand + late, len(self._busy))
            spare = self._spares.popleft() if self._spares else None
        try:
            machine = (spare and self._woken(spare)) or self._make(spare=False)
            with self._change:
                self._busy.add(machine)
            return machine
        finally:
            self.release(slot)

    def release(self, machine: object) -> None:
        """Free a machine's slot. Closing it is up to the caller."""
        with self._change:
            self._busy.discard(machine)
            wanted = min(self.settings.pool - len(self._busy), self._demand)
            while len(self._spares) < wanted and not self._own.cancelled.is_set():
                self._spares.append(self._threads.submit(self._make))
            self._change.notify_all()

    def _make(self, *, spare: bool = True) -> Machine:
        machine = Machine(self.name, self.settings, self._template, self._own)
        try:
            machine._start(spare=spare)
        except BaseException as error:
            logs = machine.logs()
            machine._close()
            if isinstance(error, Failed):
                raise StartFailed(error, logs) from None
            raise
        return machine

    def _woken(self, spare: Future[Machine]) -> Machine | None:
        """None if it has died."""
        if spare.exception():
            return None
        try:
            spare.result()._wake()
        except Failed:
            spare.result()._close()
            return None
        return spare.result()

    def _close(self) -> None:
        with self._own:
            self._own.cancel()
            self._threads.shutdown()
            spares = [spare.result() for spare in self._spares if not spare.exception()]
            for machine in (*spares, *self._busy):
                if isinstance(machine, Machine):
                    machine._close()

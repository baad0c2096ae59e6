from __future__ import annotations

import os
import pickle
import queue
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from symtest import (
    Cancelled,
    Case,
    Context,
    Executor,
    Failed,
    Listener,
    Result,
    Session,
    SymtestError,
    errored,
    excerpt,
)
from symtest_masking import Known, Secrets
from symtest_processes import Launch, start
from symtest_schedule import Capacity, schedule

from ._blueprint import Blueprint
from .worker import frame

_POLL_SECONDS = 0.05
_EXIT_SECONDS = 30


class Processes(Executor):
    def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None:
        workers: dict[int, _Worker] = {}

        def run(case: Case, slot: int) -> Result:
            if slot not in workers or workers[slot].lost:
                workers[slot] = _Worker(session)
            return workers[slot].run(case)

        schedule(session, cases, listener, Capacity.local(session, cases), run)


class _Worker:
    """It lives to the end of the run, as may what its commands leave running."""

    def __init__(self, session: Session) -> None:
        self.lost = False
        self._session = session
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._buffer = bytearray()
        self._secrets = Secrets.of(session)
        self._secrets_told = len(self._secrets)
        context = Context(session)
        self._log = session.new_path()
        self._log.touch()
        launch = Launch(
            [sys.executable, "-P", "-m", "symtest_workers.worker"],
            folder=Path.cwd(),
            environment=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            program=sys.executable,
            stdin=None,
        )
        self._process = start(context, launch, stderr=self._log, on_output=self._hear)
        session.defer(context.close)
        session.defer(self._finish)
        (scratch := session.new_path()).mkdir()
        self._process.write(frame((Blueprint.of(session), str(scratch))))

    def run(self, case: Case) -> Result:
        if (news := self._secrets.known(self._secrets_told)).values:
            self._secrets_told += len(news.values)
            self._process.write(frame(news))
        self._process.write(frame(case))
        while (message := self._next()) is not None:
            if isinstance(message, Result):
                return message
            if isinstance(message, Known):
                self._secrets.take(message)
                self._process.write(frame(None))
            else:
                self._process.write(self._fixture(*message))
        self.lost = True
        self._process.end()
        said = excerpt(self._log, 2000).strip()
        return errored(
            case, f"its worker process died (exit code {self._process.exit_code})\n{said}".strip()
        )

    def _fixture(self, case: Case, index: int) -> bytes:
        try:
            return frame(self._session.share_fixture(case, index))
        except SymtestError as error:
            return frame(str(error))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            name = case.fixtures[index].name
            return frame(f"fixture {name!r} cannot be shared with worker processes: {error}")

    def _hear(self, stream: int, data: bytes, _arrival: float) -> None:
        buffer = self._buffer
        buffer += data if stream == 0 else b""
        while len(buffer) >= (end := 8 + int.from_bytes(buffer[:8])):
            self._messages.put(bytes(buffer[8:end]))
            del buffer[:end]

    def _next(self) -> Any:
        """None if the worker has died."""
        while not self._session.cancelled.is_set():
            try:
                return pickle.loads(self._messages.get(timeout=_POLL_SECONDS))
            except queue.Empty:
                try:
                    if self._process.wait(0) and self._messages.empty():
                        return None
                except Failed:
                    return None
        raise Cancelled

    def _finish(self) -> None:
        if not self.lost and not self._session.cancelled.is_set():
            self._process.write(None)
            self._process.wait(_EXIT_SECONDS, stopping=True)

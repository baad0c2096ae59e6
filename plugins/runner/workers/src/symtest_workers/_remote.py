"""The runner's side of a worker process."""

from __future__ import annotations

import os
import pickle
import queue
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from symtest import (
    Cancelled,
    Case,
    Context,
    Failed,
    Invalid,
    Result,
    Session,
    SymtestError,
    errored,
    excerpt,
)
from symtest_masking import Known, Secrets
from symtest_processes import Launch, start

from ._blueprint import Blueprint, frame

_POLL_SECONDS = 0.05
_EXIT_SECONDS = 30


class Worker:
    """It lives to the end of the run, as may what its commands leave running."""

    def __init__(
        self,
        session: Session,
        *,
        prefix: Sequence[str] = (),
        module: str = "symtest_workers.worker",
        share: Callable[[Case, int], Any] | None = None,
    ) -> None:
        """`prefix` is a command that runs it. `share` gives it the run's shared fixtures."""
        self.lost = False
        self.scratch = session.new_path()
        """Its temporary folder."""
        self._share = share or session.share_fixture
        self._is_briefed = self._is_hosting = False
        self._session = session
        self._messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._buffer = bytearray()
        self._secrets = Secrets.of(session)
        self._secrets_told = 0
        context = Context(session)
        self._log = session.new_path()
        self._log.touch()
        launch = Launch(
            [*prefix, sys.executable, "-P", "-m", module],
            folder=Path.cwd(),
            environment=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            program=prefix[0] if prefix else sys.executable,
            stdin=None,
        )
        self._process = start(context, launch, stderr=self._log, on_output=self._hear)
        session.defer(context.close)
        session.defer(self._finish)

    def run(self, case: Case) -> Result:
        try:
            result: Result = self._ask(case)
        except SymtestError as error:
            return errored(case, str(error))
        return result

    def host_fixture(self, case: Case, index: int) -> Any:
        """Start a shared fixture in the worker. It stops when the run ends."""
        if not self._is_hosting:
            self._is_hosting = True
            self._session.defer(self._stop_the_fixtures)
        (resource,) = self._ask((case, index))
        if isinstance(resource, str):
            raise SymtestError(resource)
        return resource

    def _stop_the_fixtures(self) -> None:
        if not self.lost and not self._session.cancelled.is_set():
            (problems,) = self._ask(None)
            if problems:
                raise Invalid(problems)

    def _ask(self, question: object) -> Any:
        """Raises SymtestError if the worker dies."""
        self._brief()
        self._process.write(frame(question))
        while (message := self._next()) is not None:
            if isinstance(message, Result | list):
                return message
            if isinstance(message, Known):
                self._secrets.take(message)
                self._process.write(frame(None))
            else:
                self._process.write(self._fixture(*message))
        self.lost = True
        self._process.end()
        said = excerpt(self._log, 2000).strip()
        code = self._process.exit_code
        raise SymtestError(f"its worker process died (exit code {code})\n{said}".strip())

    def _brief(self) -> None:
        """Not before it is needed, since the session may be yet to be configured."""
        if not self._is_briefed:
            self._is_briefed, self._secrets_told = True, len(self._secrets)
            self.scratch.mkdir()
            self._process.write(frame((Blueprint.of(self._session), str(self.scratch))))
        if (news := self._secrets.known(self._secrets_told)).values:
            self._secrets_told += len(news.values)
            self._process.write(frame(news))

    def _fixture(self, case: Case, index: int) -> bytes:
        try:
            return frame(self._share(case, index))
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

"""A worker process. Pickles arrive on stdin and leave on stdout, each behind an 8-byte length.

The first message is a Blueprint, and each later one a Case, answered with a Result. While a case
runs, the worker may send `(case, index)` to ask for a run-scoped fixture, which the runner owns.
It also sends each secret that it learns, as a Known, and waits until the runner has taken it in:
another test's result may show the value from then on. Before a Case the runner may send a Known.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import tempfile
import threading
from typing import Any, BinaryIO

from symtest import Case, Session, SymtestError, guarded
from symtest_masking import Known, Secrets

from ._blueprint import Blueprint, run_remotely


def frame(message: object) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(8) + body


class _WorkerSession(Session):
    incoming: BinaryIO
    outgoing: BinaryIO
    _asking = threading.Lock()

    def send(self, message: object) -> None:
        self.outgoing.write(frame(message))
        self.outgoing.flush()

    def ask(self, question: object) -> Any:
        with self._asking:
            self.send(question)
            return _receive(self.incoming)

    def share_fixture(self, case: Case, index: int) -> Any:
        if isinstance(answer := self.ask((case, index)), str):
            raise SymtestError(answer)
        return answer


def _receive(incoming: BinaryIO) -> Any:
    return pickle.loads(incoming.read(int.from_bytes(incoming.read(8))))


def _serve() -> int:
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        # What a plugin prints or reads must not touch the messages.
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        blueprint: Blueprint
        blueprint, tempfile.tempdir = _receive(incoming)
        with blueprint.build(_WorkerSession) as session, contextlib.suppress(EOFError):
            session.incoming, session.outgoing = incoming, outgoing
            secrets = Secrets.of(session)
            secrets.on_new_value = session.ask
            while True:
                if isinstance(message := _receive(incoming), Known):
                    secrets.take(message)
                else:
                    session.send(run_remotely(session, message))
    return 0


if __name__ == "__main__":
    raise SystemExit(guarded(_serve, "symtest worker"))

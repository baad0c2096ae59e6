"""A worker process. Pickles arrive on stdin and leave on stdout, each behind an 8-byte length.

The first message is a Blueprint, and each later one a Case, answered with a Result. While a case
runs, the worker may send `(case, index)` to ask for a run-scoped fixture, which the runner owns.
It also sends each secret that it learns, as a Known, and waits until the runner has taken it in:
another test's result may show the value from then on. Before a Case the runner may send a Known.

The runner may also send `(case, index)`, to have the worker start that fixture in its place. Then
None asks it to stop them, and is answered with the problems. Both answers come in a list.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import tempfile
import threading
from typing import Any, BinaryIO

from symtest import Case, Result, Session, SymtestError, guarded
from symtest_masking import Known, Secrets

from ._blueprint import Blueprint, frame, run_remotely, search


class WorkerSession(Session):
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

    def run(self, case: Case) -> Result:
        return run_remotely(self, case)

    def host_fixture(self, case: Case, index: int) -> Any:
        """The resource, or the text of an error."""
        try:
            search(self, case)
            pickle.dumps(resource := super().share_fixture(case, index))
        except (SymtestError, pickle.PicklingError, TypeError, AttributeError) as error:
            return str(error)
        return resource

    def share_fixture(self, case: Case, index: int) -> Any:
        if isinstance(answer := self.ask((case, index)), str):
            raise SymtestError(answer)
        return answer


def _receive(incoming: BinaryIO) -> Any:
    return pickle.loads(incoming.read(int.from_bytes(incoming.read(8))))


def serve(kind: type[WorkerSession] = WorkerSession) -> int:
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        # What a plugin prints or reads must not touch the messages.
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        with contextlib.suppress(EOFError):
            blueprint: Blueprint
            blueprint, tempfile.tempdir = _receive(incoming)
            with blueprint.build(kind) as session:
                session.incoming, session.outgoing = incoming, outgoing
                _answer(session)
    return 0


def _answer(session: WorkerSession) -> None:
    secrets = Secrets.of(session)
    secrets.on_new_value = session.ask
    while True:
        if isinstance(message := _receive(session.incoming), Known):
            secrets.take(message)
        elif isinstance(message, Case):
            session.send(session.run(message))
        else:
            session.send([session.host_fixture(*message) if message else session.tear_down()])


if __name__ == "__main__":
    raise SystemExit(guarded(serve, "symtest worker"))

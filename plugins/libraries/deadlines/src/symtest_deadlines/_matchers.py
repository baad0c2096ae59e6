"""The runner's side of the matchers. An idle one is reused, so a run needs one per worker."""

import contextlib
import marshal
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from symtest import Cancelled, Context, Failed, Session, Status, excerpt
from symtest_processes import Launch, start
from symtest_processes.interrupts import sheltered, this_thread
from symtest_system.pipes import Drain, Feed

from . import matcher

_POLL_SECONDS = 0.02
_PIECE = 1 << 20
_EXIT_SECONDS = 1


@sheltered
def ask(session: Session, request: tuple[object, ...], subject: str | list[str]) -> Any:
    """A matcher's answer. If the wait ends in any other way, the matcher is killed."""
    idle: list[_Matcher] = session.shared(_Matcher, list)
    try:
        chosen = idle.pop()
    except IndexError:
        chosen = _Matcher(session, idle)
    try:
        for value in _values(request, subject):
            chosen.send(value)
        answer = chosen.receive()
    except BaseException:
        chosen.kill()
        raise
    idle.append(chosen)
    return answer


def _values(request: tuple[object, ...], subject: str | list[str]) -> Iterator[object]:
    yield request
    if isinstance(subject, list):
        yield subject
        return
    # In pieces, so that a huge text is never copied whole here.
    for offset in range(0, len(subject) or 1, _PIECE):
        yield subject[offset : offset + _PIECE]
    yield None


class _Matcher:
    """It is reached through two named pipes, which spares each message the way via the keeper."""

    def __init__(self, session: Session, idle: "list[_Matcher]") -> None:
        self._idle = idle
        self._context = context = Context(session)
        try:
            self._log = context.new_path()
            context.defer((answers := Drain(context.new_path())).close)
            context.defer((requests := Feed(context.new_path())).close)
            self._answers, self._requests = answers, requests
            # Imported rather than run as a script, so that its bytecode is cached.
            boot = "import sys; sys.path.append(sys.argv[1]); import matcher; matcher.main()"
            home = os.path.dirname(matcher.__file__)
            argv = [sys.executable, "-ISc", boot, home, str(answers.path)]
            launch = Launch(argv, folder=Path(home), environment=os.environ, stdin=requests.path)
            self._process = start(context, launch, stderr=self._log)
        except BaseException:
            context.close()
            raise
        session.defer(self._retire)

    def send(self, value: object) -> None:
        unsent = memoryview(matcher.frame(value))
        while unsent:
            unsent = unsent[self._unless_stopped(self._requests.write(unsent, _POLL_SECONDS)) :]

    def receive(self) -> Any:
        return marshal.loads(self._read(int.from_bytes(self._read(matcher.HEADER_BYTES))))

    def _read(self, size: int) -> bytearray:
        missing = memoryview(data := bytearray(size))
        while missing:
            missing = missing[
                self._unless_stopped(self._answers.read_into(missing, _POLL_SECONDS)) :
            ]
        return data

    def _unless_stopped(self, moved: int) -> int:
        """Returns that count of bytes, unless there is a reason to stop waiting."""
        if self._context.session.cancelled.is_set():
            raise Cancelled
        this_thread().check_time()
        if not moved and self._process.wait(0):
            said = excerpt(self._log, 2000).strip().splitlines() if self._log.exists() else []
            cause = said[-1] if said else f"exit code {self._process.exit_code}"
            message = f"the process that matches regexes died: {cause}"
            raise Failed(message, kind="execution_error", status=Status.ERROR)
        return moved

    def kill(self) -> None:
        self._context.close()

    def _retire(self) -> None:
        with contextlib.suppress(ValueError):
            self._idle.remove(self)
            self._requests.close()  # It exits by itself, which is cheaper than ending it.
            self._process.wait(_EXIT_SECONDS, stopping=True)
        self._context.close()

"""The runner's side of the keepers."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import sys
import tempfile
import threading
from importlib.util import find_spec
from typing import Any

from symtest import Session

from . import keeper


def _anonymous_file() -> int:
    if hasattr(os, "memfd_create"):  # Linux has it, but some conda builds of Python leave it out.
        return os.memfd_create("symtest")  # It works on a full disk too.
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


class Keeper:
    def __init__(self) -> None:
        orders, self._orders = os.pipe()
        self.replies, replies = os.pipe()
        self._pid_file = _anonymous_file()
        psutil = find_spec("psutil")
        libraries = os.path.dirname(os.path.dirname(psutil.origin or "")) if psutil else ""
        # Imported rather than run as a script, so that its bytecode is cached.
        boot = "import sys; sys.path.append(sys.argv[1]); import keeper; keeper.main()"
        self.pid = os.posix_spawn(
            sys.executable,
            [sys.executable, "-ISc", boot, os.path.dirname(keeper.__file__), libraries],
            os.environ,
            file_actions=[
                (os.POSIX_SPAWN_DUP2, own, theirs)
                for own, theirs in ((orders, 0), (replies, 1), (self._pid_file, keeper.PID_FILE))
            ],
            setsigmask=(
                signal.SIGINT,
                signal.SIGQUIT,
                signal.SIGTSTP,
                signal.SIGHUP,
                signal.SIGTERM,
            ),
        )
        os.close(orders)
        os.close(replies)
        self._sending = threading.Lock()
        self._closed = False

    def send(self, *message: object) -> None:
        # A dead keeper shows as end of file to whoever reads its replies.
        with self._sending, contextlib.suppress(BrokenPipeError):
            if not self._closed:
                keeper.send(self._orders, *message)

    def command_pid(self) -> int:
        """Of the latest command; 0 if it has not started."""
        return int.from_bytes(os.pread(self._pid_file, 4, 0))

    def has_news(self, timeout: float | None, *also: int) -> bool:
        poller = select.poll()
        for descriptor in (self.replies, *also):
            poller.register(descriptor, select.POLLIN)
        events = poller.poll(None if timeout is None else min(max(timeout, 0), 86_400) * 1000)
        return any(descriptor == self.replies for descriptor, _ in events)

    def receive(self) -> tuple[Any, ...]:
        return keeper.receive(self.replies)

    def close(self) -> None:
        with self._sending:
            if self._closed:
                return
            self._closed = True
            os.close(self._orders)
        os.close(self.replies)
        os.close(self._pid_file)
        with contextlib.suppress(ChildProcessError):
            os.waitpid(self.pid, 0)


class Pool:
    """The keepers of one session. An idle one is reused, so a run needs about one per worker."""

    def __init__(self, session: Session) -> None:
        self._all: list[Keeper] = []
        self._idle: list[Keeper] = []
        self.cancelled, self._cancel = os.pipe()
        """Becomes readable when the run is cancelled."""
        session.on_cancel(lambda: os.write(self._cancel, b"!"))
        session.defer(self._close)

    @classmethod
    def of(cls, session: Session) -> Pool:
        return session.shared(cls, lambda: cls(session))

    def lease(self) -> Keeper:
        with contextlib.suppress(IndexError):
            while (idle := self._idle.pop()).has_news(0):
                idle.close()  # Only its death makes an idle keeper readable.
            return idle
        self._all.append(fresh := Keeper())
        return fresh

    def release(self, idle: Keeper) -> None:
        self._idle.append(idle)

    def _close(self) -> None:
        for each in self._all:
            each.close()
        os.close(self.cancelled)
        os.close(self._cancel)

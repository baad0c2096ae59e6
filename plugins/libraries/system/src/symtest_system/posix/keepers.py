"""The runner's side of a keeper, which is a process of its own. `keeper` lists the messages."""

import contextlib
import os
import select
import signal
import sys
import tempfile
import threading
import time
from importlib.util import find_spec
from typing import Any, Literal

from . import keeper

STALL_SECONDS = 5.0
"""How long a keeper may take over what it does at once, before it is given up."""
INHERITED_MB = 24
"""A child's peak starts at the size of its keeper, so one below this may not be its own."""
# Imported rather than run as scripts, so that their bytecode is cached.
_BOOT = (
    "import sys; sys.path.append(sys.argv[1]); "
    "import keeper; child = keeper.main(); import guardian; guardian.main(child)"
)


def _anonymous_file() -> int:
    if hasattr(os, "memfd_create"):  # Linux has it, but some conda builds of Python leave it out.
        return os.memfd_create("symtest")  # It works on a full disk too.
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def is_ready(descriptor: int, event: int, seconds: float) -> bool:
    (poller := select.poll()).register(descriptor, event)
    return bool(poller.poll(seconds * 1000))


class Alarm:
    """Once it is set, it ends every wait for a keeper that heeds it."""

    def __init__(self) -> None:
        self.descriptor, self._trigger = os.pipe()

    def set(self) -> None:
        os.write(self._trigger, b"!")

    def close(self) -> None:
        os.close(self.descriptor)
        os.close(self._trigger)


class Keeper:
    """A keeper and its guardian. No wait for them is endless, unless the caller's is."""

    def __init__(self, alarm: Alarm) -> None:
        self._alarm = alarm
        orders, self._orders = os.pipe()
        self._replies, replies = os.pipe()
        self._pid_file = _anonymous_file()
        psutil = find_spec("psutil")
        libraries = os.path.dirname(os.path.dirname(psutil.origin or "")) if psutil else ""
        self._guardian = os.posix_spawn(
            sys.executable,
            [sys.executable, "-ISc", _BOOT, os.path.dirname(keeper.__file__), libraries],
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
        os.set_blocking(self._orders, False)
        os.set_blocking(self._replies, False)
        self._sending = threading.Lock()
        self._ending = threading.RLock()
        self._hung_up = self._closed = False
        self.terminal_session = 0
        """The id of a command that leads a session of its own, until it has exited."""

    def send(self, *message: object) -> None:
        unsent = memoryview(keeper.frame(message))
        with self._sending:
            while unsent and not self._hung_up:
                try:
                    unsent = unsent[os.write(self._orders, unsent) :]
                except BrokenPipeError:
                    return  # A dead keeper shows as end of file to whoever reads its replies.
                except BlockingIOError:
                    if not is_ready(self._orders, select.POLLOUT, 2 * STALL_SECONDS):
                        self.destroy()
                        return

    def command_pid(self) -> int:
        """Of the latest command; 0 if it has not started."""
        return int.from_bytes(os.pread(self._pid_file, 4, 0))

    def resident_bytes(self) -> int:
        """Of the command and its descendants."""
        import psutil

        total = 0
        with contextlib.suppress(psutil.Error, OSError):
            own = int.from_bytes(os.pread(self._pid_file, 4, 4))
            for member in psutil.Process(own).children(recursive=True) if own else ():
                with contextlib.suppress(psutil.Error):
                    total += member.memory_info().rss
        return total

    def has_news(self, timeout: float | None, *, heeds_alarm: bool = False) -> bool:
        poller = select.poll()
        poller.register(self._replies, select.POLLIN)
        if heeds_alarm:
            poller.register(self._alarm.descriptor, select.POLLIN)
        events = poller.poll(None if timeout is None else min(max(timeout, 0), 86_400) * 1000)
        return any(descriptor == self._replies for descriptor, _ in events)

    def receive(self) -> tuple[Any, ...]:
        """Call it once there is news. Raises EOFError if the keeper is dead or stuck."""
        return keeper.receive(self._replies, self._read)

    def _read(self, pipe: int, size: int) -> bytes:
        try:
            return os.read(pipe, size)
        except BlockingIOError:
            return os.read(pipe, size) if self.has_news(2 * STALL_SECONDS) else b""

    def is_sound(self) -> bool:
        # Only its death makes an idle keeper readable.
        return not self.has_news(0) and self._guardian_state() == "well"

    def _guardian_state(self) -> Literal["well", "harmed", "gone"]:
        """Until it is gone, which is to say reaped, no other process can have its id."""
        if not hasattr(os, "waitid"):  # macOS has it from Python 3.13.
            return "well"
        flags = os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT
        try:
            return "harmed" if os.waitid(os.P_PID, self._guardian, flags) else "well"
        except ChildProcessError:
            return "gone"

    def destroy(self) -> None:
        """Kill the keeper and all below it, with no help from it or its guardian."""
        from ._sweep import kill_followers

        with self._ending, contextlib.suppress(ProcessLookupError):
            if self._closed or self._guardian_state() == "gone":
                return
            kill_followers(self._guardian, self.terminal_session, time.monotonic() + STALL_SECONDS)
            os.kill(self._guardian, signal.SIGCONT)  # It reaps them, and exits.
            if not is_ready(self._replies, select.POLLHUP, 1):
                os.kill(self._guardian, signal.SIGKILL)

    def hang_up(self) -> None:
        """The keeper ends everything below it, and exits."""
        with self._sending:
            if not self._hung_up:
                self._hung_up = True
                os.close(self._orders)

    def close(self) -> None:
        self.hang_up()
        with self._ending:
            if self._closed:
                return
            if self._guardian_state() == "harmed":
                with contextlib.suppress(ProcessLookupError):
                    os.kill(self._guardian, signal.SIGCONT)
            if not is_ready(self._replies, select.POLLHUP, STALL_SECONDS):
                self.destroy()
            self._closed = True
            os.close(self._replies)
            os.close(self._pid_file)
            with contextlib.suppress(ChildProcessError):
                os.waitpid(self._guardian, 0)

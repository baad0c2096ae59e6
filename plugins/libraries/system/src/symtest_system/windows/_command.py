"""One command under a keeper: its job, its streams, and the orders that it is given."""

import _winapi
import contextlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from ._job import Job
from ._lines import start_of
from ._streams import Stream, open_handle, open_to_append
from .programs import INTERRUPTED, SIGNALS

_POLL_SECONDS = 0.01
"""No event tells that a job is empty."""
_KILL_SECONDS = 5
_READS_AT_ONCE = 16
"""More than a pipe can hold, so one `_copy` gets all that an ended command wrote."""
_KILLED = 1
_AS_CTRL_BREAK = (SIGNALS["SIGINT"], SIGNALS["SIGBREAK"])


class Command:
    """Only its keeper's thread calls it. `tell` takes the messages for the runner."""

    def __init__(
        self, tell: Callable[..., None], targets: Sequence[str], background: bool, late: bool
    ) -> None:
        self.job = Job()
        self._tell = tell
        self._targets = targets
        self._background = background
        self._late = late
        self._pipes: dict[int, Stream] = {}
        self._files: dict[int, BinaryIO] = {}
        self._stdin: Stream | None = None
        self._unsent = bytearray()
        self._input_ends = False
        self._reported = False
        self._kill_at: float | None = None
        self._killed_by = self._interrupted_by = 0
        """The signal that stands for what was done to the command."""

    def spawn(
        self,
        program: str,
        argv: Sequence[str],
        folder: str,
        environment: dict[str, str],
        stdin: str | bool | list[str],
        _umask: int | None,
    ) -> None:
        if isinstance(stdin, list):
            self._unsent, self._input_ends = bytearray(Path(stdin[0]).read_bytes()), True
        if not isinstance(stdin, str):
            self._stdin = Stream(inbound=False)
            stdin = self._stdin.path
        with contextlib.ExitStack() as opened:
            opened.callback(_winapi.CloseHandle, reader := open_handle(stdin))
            ends = [reader]
            for stream in range(len(self._targets)):
                self._pipes[stream] = pipe = Stream(inbound=True)
                opened.callback(_winapi.CloseHandle, writer := open_handle(pipe.path, writing=True))
                ends.append(writer)
            self.job.start(start_of(program, argv, environment), folder, [*ends, ends[-1]][:3])

    def advance(self) -> bool:
        """Do all that can be done now. True once no process is left, and the runner knows."""
        if self._kill_at is not None and time.monotonic() >= self._kill_at:
            self.kill()
        # Asked before the output is copied, so that none can come after it.
        has_exited = self.job.has_exited()
        idle = has_exited and self.job.is_empty()
        self._feed()
        self._copy_all()
        if has_exited and not self._reported:
            figures = self.job.peak_bytes(), self.job.cpu_seconds()
            self._tell("exit", self._exit_code(), *figures, idle, bool(self._pipes))
            self._reported = True
        elif idle:
            self._tell("idle", self.job.peak_bytes(), self.job.cpu_seconds())
        return idle

    def wait(self, orders: int) -> None:
        """Until there may be something to do, or that event is set."""
        events = [pipe.event for pipe in self._pipes.values()]
        if self._stdin and self._unsent:
            events.append(self._stdin.event)
        if None in events:
            return  # A stream has more to give or take.
        if not self._reported:
            events.append(self.job.process)
        polls = self._reported or self._kill_at is not None
        patience = int(_POLL_SECONDS * 1000) if polls else _winapi.INFINITE
        _winapi.WaitForMultipleObjects([orders, *filter(None, events)], False, patience)

    def _exit_code(self) -> int:
        """Negative, as on other systems, if it died of what stood for a signal."""
        code = _winapi.GetExitCodeProcess(self.job.process)
        if code == _KILLED and self._killed_by:
            return -self._killed_by
        return -self._interrupted_by if code == INTERRUPTED and self._interrupted_by else code

    def _copy_all(self) -> None:
        for stream, pipe in list(self._pipes.items()):
            for _ in range(_READS_AT_ONCE):
                if not (data := pipe.read()):
                    break
                self._keep(stream, data)
            if data == b"":
                self._pipes.pop(stream).close()
                if self._late and self._reported and not self._pipes:
                    self._tell("closed")

    def _keep(self, stream: int, data: bytes) -> None:
        if self._reported and not self._background and not self._late:
            return
        if stream not in self._files:
            self._files[stream] = open_to_append(self._targets[stream])
        self._files[stream].write(data)
        self._files[stream].flush()
        if self._background:
            self._tell("output", stream, data, time.monotonic())

    def _feed(self) -> None:
        if not self._stdin:
            return
        try:
            if self._unsent:
                del self._unsent[: self._stdin.write(self._unsent)]
        except OSError:  # The command has closed it.
            self._unsent.clear()
        if self._input_ends and not self._unsent:
            self._stdin.close()
            self._stdin = None

    def obey(self, order: str, value: Any) -> None:
        if order == "input":
            self._input_ends = value is None
            self._unsent += value or b""
        elif order == "signal" and not self.job.has_exited():
            self._signal(value)
        elif order == "end" and self._kill_at is None:
            is_asked = bool(value) and self.job.send_break()
            self._interrupted_by = SIGNALS["SIGTERM"] if is_asked else self._interrupted_by
            self._kill_at = time.monotonic() + (value if is_asked else 0)
        elif order == "probe":
            self._copy_all()
            self._tell("activity", False, bool(self._unsent), False, False, False)
        elif order == "mute":
            self._late = False

    def _signal(self, number: int) -> None:
        if number in _AS_CTRL_BREAK and self.job.send_break():
            self._interrupted_by = number
            return
        self._killed_by = number
        with contextlib.suppress(PermissionError):  # It is on its way out.
            _winapi.TerminateProcess(self.job.process, _KILLED)

    def kill(self) -> None:
        """Everything in the job. It returns when they are gone."""
        if self.job.process and not self.job.has_exited():
            self._killed_by = self._killed_by or SIGNALS["SIGKILL"]
        limit = time.monotonic() + _KILL_SECONDS
        while not self.job.is_empty():
            if time.monotonic() > limit:
                raise PermissionError(1, "a process could not be ended")
            self.job.kill(_KILLED)
            time.sleep(_POLL_SECONDS)

    def close(self) -> None:
        for pipe in filter(None, [self._stdin, *self._pipes.values()]):
            pipe.close()
        for file in self._files.values():
            with contextlib.suppress(OSError):
                file.close()
        self.job.close()

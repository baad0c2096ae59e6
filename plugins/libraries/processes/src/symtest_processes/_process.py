"""A command that a keeper has been told to start, as the runner sees it."""

import errno
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from symtest import Cancelled, Context, Failed, Status
from symtest_flags import Settings, Usage
from symtest_system import keepers, programs

from ._launch import Launch, cannot_start, input_of, program_of, with_true_pwd
from ._pool import Pool
from .interrupts import NEVER, sheltered, this_thread

STALL_SECONDS = keepers.STALL_SECONDS
GRACE_SECONDS = 1.0
"""Between SIGTERM and SIGKILL."""
LATE_SECONDS = 2
"""For output that comes after its command has exited."""
_POLL_SECONDS = 0.05
_PROBING_SECONDS = 0.005
_HERMETIC_UMASK = 0o022

OnOutput = Callable[[int, bytes, float], object]
"""Takes the stream (0 for stdout, 1 for stderr), the bytes and their monotonic arrival time."""


class Activity(NamedTuple):
    """What a background command and its descendants are doing at one moment."""

    busy: bool = False
    """One is at work, and not waiting for input or time. Only Linux tells."""
    unread_input: bool = False
    echoes: bool = False
    """Its terminal shows what is typed, with no help from the program."""
    by_line: bool = False
    """Its terminal collects each line, and hands it over at Enter."""
    asleep: bool = False
    """Each waits for time to pass or for a child, so none for input. Only Linux tells."""


class Process:
    """A command and all its descendants."""

    def __init__(
        self, context: Context, launch: Launch, stdout: Path, stderr: Path, *, background: bool
    ) -> None:
        self.command = programs.join(launch.argv)
        self.pid = 0
        self.streams = stdout, stderr
        self.exit_code: int | None = None
        """Negative for death by a signal."""
        self.peak_mb = self.cpu_seconds = 0.0
        """Known once it has exited, and final once its descendants have."""
        self._context = context
        self._name = launch.argv[0]
        self._on_output: OnOutput | None = None
        self._error: Failed | None = None
        self._loss: Failed | None = None  # Of the keeper, until someone has been told.
        self._given_up = False
        self._idle = False
        self._streams_are_open = False
        self._on_terminal = launch.terminal is not None
        self._activity: Activity | None = None
        self._news = threading.Condition()
        self._reader: threading.Thread | None = None
        folder = launch.folder or context.folder
        environment = context.environment if launch.environment is None else launch.environment
        program = program_of(launch, environment, folder)
        _metered(context).append(self)
        self._pool = Pool.of(context.session)
        self._keeper = self._pool.lease()
        self._keeper.send(
            "start",
            program,
            list(launch.argv),
            str(folder),
            with_true_pwd(environment, folder),
            input_of(launch),
            _HERMETIC_UMASK if Settings.of(context.case).hermetic else None,
            str(stdout),
            None if launch.one_stream else str(stderr),
            background,
            launch.awaits_streams,
        )

    @sheltered
    def wait(self, timeout: float | None, *, stopping: bool = False) -> bool:
        """Wait for the command itself, and say whether it has exited.

        Unless `stopping`, this raises Cancelled when the run stops, and enforces the memory limit
        and the thread's deadline.
        """
        deadline = NEVER if timeout is None else time.monotonic() + timeout
        wake_at = deadline if stopping else min(deadline, this_thread().due_at)
        limit = None if stopping else self._context.case.needs.max_memory_mb
        while self.exit_code is None and not self._idle:
            patience = wake_at - time.monotonic()
            if limit or self._reader:
                patience = min(patience, _POLL_SECONDS)
            self._await_news(patience, stopping=stopping)
            if not stopping and self._context.session.cancelled.is_set():
                raise Cancelled
            if limit:
                self._enforce(limit)
            if not stopping:
                this_thread().check_time()
            if time.monotonic() >= deadline:
                break
        if limit:
            self._enforce(limit)
        if self._error and not stopping:
            self._loss = None
            raise self._error
        return self.exit_code is not None

    def write(self, data: bytes | None) -> None:
        """Send input without waiting for it to be read; None closes it."""
        self._order("input", data)

    def signal(self, number: int) -> None:
        """Signal the command alone."""
        self._order("signal", int(number))

    @sheltered
    def probe(self) -> Activity:
        """For a command from `start`. On return, `on_output` has had all that it printed before."""
        with self._news:
            self._activity = None
            self._order("probe", None)
            self._news.wait_for(lambda: self._idle or self._activity, STALL_SECONDS)
            return self._activity or Activity(busy=not self._idle)

    def settle(self, timeout: float, *, stopping: bool = False) -> None:
        """Wait while it or a descendant is at work, as one is that is about to fail."""
        deadline = time.monotonic() + timeout
        while self.probe().busy and time.monotonic() < deadline:
            self.wait(_PROBING_SECONDS, stopping=stopping)

    @sheltered
    def await_streams(self) -> None:
        """For a launch that `awaits_streams`, once it has exited."""
        if not self._await(lambda: self._idle or not self._streams_are_open, LATE_SECONDS):
            self._order("mute", None)
            self._context.warn(
                f"a process that was left running still had the output open after {LATE_SECONDS} s,"
                " so what it prints is not checked; end it, wait for it or redirect its output"
            )

    @sheltered
    def end(self, grace: float = GRACE_SECONDS) -> None:
        """SIGTERM the command and every descendant, then SIGKILL, and wait until they are gone."""
        self._order("end", grace)
        if not self._await_idle(grace + STALL_SECONDS):
            self._given_up = True
            self._keeper.destroy()
            self._await_idle(STALL_SECONDS)

    def _await_idle(self, seconds: float) -> bool:
        return self._await(lambda: self._idle, seconds)

    def _await(self, holds: Callable[[], bool], seconds: float) -> bool:
        if self._reader:
            with self._news:
                return self._news.wait_for(holds, seconds)
        limit = time.monotonic() + seconds
        while not holds() and (left := limit - time.monotonic()) > 0:
            self._await_news(left, stopping=True)
        return holds()

    def finish(self) -> None:
        """End it, and report a lost keeper that no wait has reported."""
        self.end()
        loss = self.take_loss()
        # One that was only slow to end its processes has spoilt nothing.
        if loss and not self._given_up and not self._context.session.cancelled.is_set():
            raise loss

    def take_loss(self) -> Failed | None:
        """The loss of its keeper, if nobody has been told of that yet."""
        loss, self._loss = self._loss, None
        return loss

    @property
    def has_descendants(self) -> bool:
        return not self._idle

    def follow_once_started(self, on_output: OnOutput | None, timeout: float | None) -> None:
        """Waits for it to start, and then has a thread pass on its output."""
        self._context.defer(self.finish)
        self._on_output = on_output
        # Starting can block: opening a named pipe as input waits for a writer.
        limit = min(time.monotonic() + (timeout or NEVER), this_thread().due_at)
        if not self._keeper.has_news(limit - time.monotonic(), heeds_alarm=True):
            self.end()
            if self._context.session.cancelled.is_set():
                raise Cancelled
            this_thread().check_time()
            raise timed_out(timeout)
        self._take_news()
        if self._error:
            self._loss = None
            raise self._error
        self._reader = threading.Thread(target=self._follow, daemon=True)
        self._reader.start()

    @sheltered
    def _order(self, *message: object) -> None:
        with self._news:
            if not self._idle:
                self._keeper.send(*message)

    def _await_news(self, patience: float | None, *, stopping: bool) -> None:
        if self._reader:
            with self._news:
                self._news.wait_for(lambda: self._idle or self.exit_code is not None, patience)
        elif self._keeper.has_news(patience, heeds_alarm=not stopping):
            self._take_news()

    def _take_news(self) -> None:
        try:
            event, *details = self._keeper.receive()
        except (EOFError, OSError):
            event, details = "lost", []
        if event == "output":
            self._deliver(*details)
            return
        if event == "activity":
            with self._news:
                self._activity = Activity(*details)
                self._news.notify_all()
            return
        if event == "lost":
            self._keeper.destroy()
        with self._news:
            if event in ("started", "error", "lost"):
                self.pid = self._keeper.command_pid()
            leads_session = self._on_terminal and event == "started"
            self._keeper.terminal_session = self.pid if leads_session else 0
            if event == "exit":
                code, peak, self.cpu_seconds, self._idle, self._streams_are_open = details
                self.exit_code, self.peak_mb = code, peak / 2**20
            elif event == "error":
                self._error = self._explain(*details)
            elif event == "closed":
                self._streams_are_open = False
            elif event != "started":
                self._idle = True
                if details:
                    self.peak_mb, self.cpu_seconds = details[0] / 2**20, details[1]
            if event == "lost":
                self._abandon()
            elif self._idle:
                self._pool.release(self._keeper)
            self._news.notify_all()

    def _deliver(self, stream: int, data: bytes, arrival: float) -> None:
        try:
            if self._on_output:
                self._on_output(stream, data, arrival)
        except OSError as error:
            self._error = self._explain(error.errno, error.strerror or "", error.filename)
            self._on_output = None
            self._order("end", 0)

    def _explain(self, number: int | None, cause: str, path: str | None) -> Failed:
        if number == errno.ENOENT and path and os.path.isfile(path):
            cause = f"the interpreter or loader that {path} names is missing"
        elif path and not path.endswith(self._name):
            cause += f": {path}"
        if not self.pid:
            return cannot_start(self._name, cause)
        message = f"cannot keep the output of {self._name!r}: {cause}"
        return Failed(message, kind="execution_error", status=Status.ERROR)

    def _abandon(self) -> None:
        self._keeper.close()
        message = f"the process that supervised {self._name!r} died or got stuck"
        self._error = self._loss = Failed(message, kind="execution_error", status=Status.ERROR)

    def _enforce(self, limit_mb: float) -> None:
        resident = 0 if self._idle else self._keeper.resident_bytes()
        peak_mb = self.peak_mb if self.peak_mb > keepers.INHERITED_MB else 0
        if (used := max(resident / 2**20, peak_mb)) > limit_mb:
            message = f"used {used:.0f} MiB of memory, over its max_memory_mb of {limit_mb:g}"
            raise Failed(message, kind="memory")

    def _follow(self) -> None:
        while not self._idle:
            self._keeper.has_news(None)
            self._take_news()


def _metered(context: Context) -> list[Process]:
    """The test's processes. What they used goes into its result, after they have been ended."""
    processes: list[Process] = context.state(_metered, list)

    def add_up() -> None:
        used = [each for each in context.facts if isinstance(each, Usage)][-1:]
        used += (Usage(each.cpu_seconds, each.peak_mb) for each in processes)
        context.facts.append(Usage.total(used))
        processes.clear()  # They refer to the context.

    if not processes:
        context.defer(add_up)
    return processes


def timed_out(timeout: float | None) -> Failed:
    return Failed(f"timed out after {timeout:g} s", kind="timeout", status=Status.TIMEOUT)

"""Running a command in the foreground or the background."""

import contextlib
import os
import shlex
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import NOTHING, Cancelled, Context, Failed, Output, Status

from ._pool import Pool
from .interrupts import NEVER, sheltered, this_thread
from .keeper import PIPED

GRACE_SECONDS = 1.0
"""Between SIGTERM and SIGKILL."""
_POLL_SECONDS = 0.05

OnOutput = Callable[[int, bytes, float], object]
"""Takes the stream (0 for stdout, 1 for stderr), the bytes and their monotonic arrival time."""


class Launch(NamedTuple):
    """What to run. The folder and environment default to the test's."""

    argv: Sequence[str]
    folder: Path | None = None
    environment: Mapping[str, str] | None = None
    program: str | None = None
    """Its path, if not `argv[0]` as found on the environment's PATH."""
    stdin: Path | None = NOTHING
    """None leaves it open for `Process.write`."""
    one_stream: bool = False
    """stderr goes to stdout, in the order of writing."""


def find_program(name: str, search_path: str | None, folder: Path) -> str | None:
    """Where a program is, as a shell in that folder with that PATH would find it."""
    if "/" in name:
        return os.path.join(folder, name)
    entries = (os.defpath if search_path is None else search_path).split(os.pathsep)
    return shutil.which(name, path=os.pathsep.join(os.path.join(folder, e) for e in entries))


def cannot_start(name: str, cause: str) -> Failed:
    return Failed(f"cannot run {name!r}: {cause}", kind="execution_error", status=Status.ERROR)


class Process:
    """A command and all its descendants."""

    def __init__(
        self, context: Context, launch: Launch, stdout: Path, stderr: Path, *, background: bool
    ) -> None:
        self.command = shlex.join(launch.argv)
        self.pid = 0
        self.streams = stdout, stderr
        self.exit_code: int | None = None
        """Negative for death by a signal."""
        self._context = context
        self._name = launch.argv[0]
        self._on_output: OnOutput | None = None
        self._error: Failed | None = None
        self._peak_mb = 0.0
        self._idle = False
        self._news = threading.Condition()
        self._reader: threading.Thread | None = None
        folder = launch.folder or context.folder
        environment = context.environment if launch.environment is None else launch.environment
        program = launch.program or find_program(self._name, environment.get("PATH"), folder)
        if program is None:
            raise cannot_start(self._name, "no such program on PATH")
        self._pool = Pool.of(context.session)
        self._keeper = self._pool.lease()
        self._keeper.send(
            "start",
            program,
            list(launch.argv),
            str(folder),
            dict(environment),
            PIPED if launch.stdin is None else str(launch.stdin),
            str(stdout),
            None if launch.one_stream else str(stderr),
            background,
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
            raise self._error
        return self.exit_code is not None

    def write(self, data: bytes | None) -> None:
        """Send input without waiting for it to be read; None closes it."""
        self._order("input", data)

    def signal(self, number: int) -> None:
        """Signal the command alone."""
        self._order("signal", int(number))

    @sheltered
    def end(self, grace: float = GRACE_SECONDS) -> None:
        """SIGTERM the command and every descendant, then SIGKILL, and wait until they are gone."""
        self._order("end", grace)
        if self._reader:
            self._reader.join()
        while not self._idle:
            self._take_news()

    @sheltered
    def _order(self, *message: object) -> None:
        with self._news:
            if not self._idle:
                self._keeper.send(*message)

    def _await_news(self, patience: float | None, *, stopping: bool) -> None:
        if self._reader:
            with self._news:
                self._news.wait_for(lambda: self._idle or self.exit_code is not None, patience)
        elif self._keeper.has_news(patience, *([] if stopping else [self._pool.cancelled])):
            self._take_news()

    def _take_news(self) -> None:
        try:
            event, *details = self._keeper.receive()
        except (EOFError, OSError):
            event, details = "lost", []
        if event == "output":
            self._deliver(*details)
            return
        with self._news:
            if event in ("started", "error", "lost"):
                self.pid = self._keeper.command_pid()
            if event == "exit":
                self.exit_code, peak, self._idle = details
                self._peak_mb = max(
                    self._peak_mb, peak / (2**20 if sys.platform == "darwin" else 1024)
                )
            elif event == "error":
                self._error = self._explain(*details)
            elif event != "started":
                self._idle = True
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

    def _explain(self, _errno: int | None, cause: str, path: str | None) -> Failed:
        if path and not path.endswith(self._name):
            cause += f": {path}"
        if not self.pid:
            return cannot_start(self._name, cause)
        message = f"cannot keep the output of {self._name!r}: {cause}"
        return Failed(message, kind="execution_error", status=Status.ERROR)

    def _abandon(self) -> None:
        if self.pid:
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        message = f"the worker that supervised {self._name!r} died"
        self._error = Failed(message, kind="execution_error", status=Status.ERROR)

    def _enforce(self, limit_mb: float) -> None:
        import psutil

        resident = 0
        if not self._idle:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process(self._keeper.pid).children(recursive=True)
                resident = sum(member.memory_info().rss for member in family)
        # The kernel's peak for a child starts at its parent's size.
        peak = self._peak_mb if self._peak_mb > _KEEPER_MB else 0
        if (used := max(resident / 2**20, peak)) > limit_mb:
            message = f"used {used:.0f} MiB of memory, over its max_memory_mb of {limit_mb:g}"
            raise Failed(message, kind="memory")

    def _follow(self) -> None:
        while not self._idle:
            self._take_news()


_KEEPER_MB = 24


@sheltered
def run(
    context: Context,
    launch: Launch,
    timeout: float | None,
    *,
    on_output: OnOutput | None = None,
    converse: Callable[[Process], object] | None = None,
) -> Output:
    """Run a command to its end, and add its output to `context.outputs`.

    Raises Failed if it cannot start or takes too long. What it leaves running ends with the scope
    that the case names. `converse` is called once it has started, within the timeout.
    """
    streams = context.new_path(), context.new_path()
    if on_output or converse:
        process = start(context, launch, *streams, on_output)
    else:
        process = Process(context, launch, *streams, background=False)
    exited, begun = False, time.monotonic()
    try:
        if converse:
            this_thread().call(lambda: converse(process), sheltered=False)
        exited = process.wait(None if timeout is None else begun + timeout - time.monotonic())
    finally:
        if not exited:
            process.end()
        elif not process._idle:
            (context.session if context.case.leftovers == "run" else context).defer(process.end)
        written = [path if os.path.exists(path) else NOTHING for path in streams]
        context.outputs.append(
            Output(process.command, process.exit_code if exited else None, *written)
        )
    if not exited:
        raise Failed(f"timed out after {timeout:g} s", kind="timeout", status=Status.TIMEOUT)
    return context.output


@sheltered
def start(
    context: Context,
    launch: Launch,
    stdout: Path = NOTHING,
    stderr: Path = NOTHING,
    on_output: OnOutput | None = None,
) -> Process:
    """Start a command that ends with the context at the latest. Output is appended to the files.

    `on_output` is called from another thread. Raises Failed if the command cannot start.
    """
    process = Process(context, launch, stdout, stderr, background=True)
    context.defer(process.end)
    process._on_output = on_output
    process._take_news()
    if process._error:
        raise process._error
    process._reader = threading.Thread(target=process._follow, daemon=True)
    process._reader.start()
    return process


def background(context: Context) -> list[Process]:
    """The test's processes that the `ready` action watches. A format adds those that it starts."""
    return context.state(__name__, list)

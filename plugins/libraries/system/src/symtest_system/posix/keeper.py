"""The keeper: a separate program that is the parent of one command at a time.

As a subreaper it inherits every orphan of that command, so "all descendants" is exact, and costs
nothing when there are none. Its standard input is a pipe from the runner; end of file means that
the runner is gone. It starts without `site` and imports little, since every run waits for it.

Messages are marshalled tuples behind a 4-byte length.

    to the keeper     start(program, argv, folder, environment, stdin, umask, stdout, stderr,
                            background, late)
                      input(bytes or None)   signal(number)   end(grace)   probe(None)   mute(None)
    from the keeper   started()   output(stream, bytes, time)   error(errno, text, path)
                      exit(code, peak bytes, CPU seconds, idle, streams open)   closed()
                      idle(peak bytes, CPU seconds), or idle() after an error
                      activity(busy, unread, echoes, by line, asleep)

A start is answered by exactly one `idle`, or an `exit` that says idle. Only a background
command gets `started`. The file that is open as PID_FILE holds the latest command's process id, and
then the keeper's. `stdin` is a path, a list of one path to feed through a pipe, True if `input`
messages feed one, or the columns and rows of a terminal for all streams. With `late`, output that
comes after the exit is kept until `mute`, and `closed` tells when no more can come.
"""

import marshal
import os
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
    from typing import Any

    from .terminals import Terminal
else:
    import _signal as signal  # `signal` imports enum, which would add a third to start-up.


CHUNK = 1 << 20
PID_FILE = 3
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024
_SET_CHILD_SUBREAPER = 36
_RESET = (signal.SIGINT, signal.SIGQUIT, signal.SIGPIPE, signal.SIGXFSZ, signal.SIGHUP)


def frame(message: "tuple[object, ...]") -> bytes:
    body = marshal.dumps(message)  # type: ignore[arg-type]
    return len(body).to_bytes(4) + body


def send(*message: object) -> None:
    write_all(1, frame(message))


def receive(pipe: int, read: "Callable[[int, int], bytes]" = os.read) -> "tuple[Any, ...]":
    size = int.from_bytes(_read_all(pipe, 4, read))
    message: tuple[Any, ...] = marshal.loads(_read_all(pipe, size, read))
    return message


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _read_all(pipe: int, size: int, read: "Callable[[int, int], bytes]") -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (more := read(pipe, size - len(data))):
            raise EOFError
        data += more
    return bytes(data)


class Job:
    """One command and whatever it leaves behind."""

    def __init__(self, wakeup: int, targets: "list[str]", background: bool, late: bool) -> None:
        self.wakeup = wakeup
        self.targets = targets
        self.background = background
        self.late = late
        self.pid = 0
        self.code: int | None = None
        self.peak = 0
        self.cpu_seconds = 0.0
        self.reported = False
        self.pipes: dict[int, int] = {}
        self.files: dict[int, int] = {}
        self.stdin: int | None = None
        self.unsent = bytearray()
        self.input_ends = False
        self.kill_at: float | None = None
        self.terminal: Terminal | None = None

    def spawn(
        self,
        program: str,
        argv: "list[str]",
        folder: str,
        env: "dict[str, str]",
        stdin: "str | bool | list[str] | tuple[int, int]",
        umask: "int | None",
    ) -> None:
        os.pwrite(PID_FILE, bytes(4), 0)
        os.chdir(folder)
        usual_umask = None if umask is None else os.umask(umask)
        try:
            if isinstance(stdin, tuple):
                self.spawn_on_terminal(program, argv, env, stdin)
            else:
                self.spawn_on_pipes(program, argv, env, stdin)
        finally:
            if usual_umask is not None:
                os.umask(usual_umask)
        os.pwrite(PID_FILE, self.pid.to_bytes(4), 0)
        # Waking the runner only to say this would slow every short command.
        if self.background:
            send("started")

    def spawn_on_terminal(
        self, program: str, argv: "list[str]", env: "dict[str, str]", size: "tuple[int, int]"
    ) -> None:
        self.terminal = terminal = __import__("terminals").Terminal(*size)
        self.pipes[terminal.outside] = 0
        self.stdin = os.dup(terminal.outside)
        self.pid = terminal.spawn(program, argv, env)

    def spawn_on_pipes(
        self,
        program: str,
        argv: "list[str]",
        env: "dict[str, str]",
        stdin: "str | bool | list[str]",
    ) -> None:
        if isinstance(stdin, list):
            with open(stdin[0], "rb") as file:
                self.unsent, self.input_ends = bytearray(file.read()), True
        ends = []
        try:
            if isinstance(stdin, str):
                ends.append(os.open(stdin, os.O_RDONLY))
            else:
                reader, self.stdin = os.pipe()
                os.set_blocking(self.stdin, False)
                ends.append(reader)
            # Pipes, not the files themselves: `echo x >/dev/stderr` would truncate a file.
            for stream in range(len(self.targets)):
                reader, writer = os.pipe()
                os.set_blocking(reader, False)
                self.pipes[reader] = stream
                ends.append(writer)
            links = [(os.POSIX_SPAWN_DUP2, end, n) for n, end in enumerate([*ends, ends[-1]][:3])]
            self.pid = os.posix_spawn(
                program, argv, env, file_actions=links, setpgroup=0, setsigdef=_RESET
            )
        finally:
            for end in ends:
                os.close(end)

    def supervise(self) -> None:
        while True:
            writers = [self.stdin] if self.stdin and (self.unsent or self.input_ends) else []
            patience = None if self.kill_at is None else max(self.kill_at - time.monotonic(), 0)
            ready, room, _ = select.select([0, *self.pipes, self.wakeup], writers, [], patience)
            if room:
                self.feed(room[0])
            for pipe in ready:
                if pipe in self.pipes:
                    self.copy(pipe)
            if 0 in ready:
                self.obey(*receive(0))
            overdue = self.kill_at is not None and time.monotonic() >= self.kill_at
            if overdue:
                self.kill()
            if self.wakeup in ready:
                os.read(self.wakeup, 4096)
            if (overdue or self.wakeup in ready) and self.report():
                return

    def report(self) -> bool:
        """Tell the runner of an exit. True once no descendant is left."""
        idle = self.reap()
        if self.code is not None and (idle or not self.reported):
            for pipe in list(self.pipes):
                self.copy(pipe)
            if self.reported:
                send("idle", self.peak, self.cpu_seconds)
            else:
                send("exit", self.code, self.peak, self.cpu_seconds, idle, bool(self.pipes))
            self.reported = True
        return idle

    def reap(self, options: int = os.WNOHANG) -> bool:
        try:
            while (child := os.wait4(-1, options))[0]:
                pid, status, usage = child
                self.cpu_seconds += usage.ru_utime + usage.ru_stime
                self.peak = max(self.peak, usage.ru_maxrss * _PEAK_UNIT)
                if pid == self.pid:
                    self.code = os.waitstatus_to_exitcode(status)
                options = os.WNOHANG
        except ChildProcessError:
            # With no subreaper, orphans show only as members of the command's group.
            return sys.platform == "linux" or not self.signal_group(0)
        return False

    def copy(self, pipe: int) -> None:
        try:
            data = self.terminal.read() if self.terminal else os.read(pipe, CHUNK)
        except BlockingIOError:
            return
        stream = self.pipes[pipe]
        if not data:
            del self.pipes[pipe]
            os.close(pipe)
            if self.late and self.reported and not self.pipes:
                send("closed")
        elif self.background or self.late or not self.reported:
            if stream not in self.files:
                flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
                self.files[stream] = os.open(self.targets[stream], flags, 0o666)
            write_all(self.files[stream], data)
            if self.background:
                send("output", stream, data, time.monotonic())

    def feed(self, pipe: int) -> None:
        try:
            del self.unsent[: os.write(pipe, self.unsent)]
        except BlockingIOError:
            return
        except OSError:  # A broken pipe, or a terminal that was hung up.
            self.unsent.clear()
        if self.input_ends and not self.unsent:
            os.close(pipe)
            self.stdin = None

    def obey(self, order: str, value: "Any") -> None:
        if order == "input":
            self.input_ends = value is None
            self.unsent += value or b""
        elif order == "signal" and self.code is None:
            os.kill(self.pid, value)
        elif order == "end" and self.kill_at is None:
            self.signal_all(signal.SIGTERM)
            if self.terminal:
                self.signal_all(signal.SIGHUP)  # An interactive shell heeds only this.
            self.kill_at = time.monotonic() + value
        elif order == "probe":
            self.probe()
        elif order == "mute":
            self.late = False

    def probe(self) -> None:
        """Answer once all that the command has printed so far is on its way to the runner."""
        # Asking first also makes the terminal pass on what was typed, and wake its reader.
        unread = self.terminal is not None and self.terminal.has_unread_input()
        busy, asleep = __import__("activity").survey()
        if self.terminal and unread and not self.terminal.has_unread_input():
            busy, unread = True, False
        has_news = bool(select.select([self.wakeup], [], [], 0)[0])
        modes = self.terminal.modes() if self.terminal else (False, False)
        for pipe in list(self.pipes):
            self.copy(pipe)
        send("activity", busy or has_news, unread or bool(self.unsent), *modes, asleep)

    def signal_group(self, number: int) -> bool:
        try:
            os.killpg(self.pid, number)
        except OSError:
            return False
        return True

    def signal_all(self, number: int) -> bool:
        """True if the signal reached anyone."""
        import psutil

        reached = sys.platform != "linux" and self.signal_group(number)
        for process in psutil.Process().children(recursive=True):
            try:
                process.send_signal(number)
                reached = True
            except psutil.Error:
                continue
        return reached

    def kill(self) -> None:
        while self.pid and not self.reap():
            if not self.signal_all(signal.SIGKILL):
                raise PermissionError(1, "a process of another user could not be ended")
            self.reap(0)

    def close(self) -> None:
        for descriptor in (*self.pipes, *self.files.values(), *filter(None, [self.stdin])):
            os.close(descriptor)
        if self.terminal:
            os.close(self.terminal.inside)
        self.kill()


def serve(wakeup: int) -> None:
    while True:
        order, *details = receive(0)
        if order != "start":
            continue  # Meant for a job that ended in the meantime.
        *launch, stdout, stderr, background, late = details
        job = Job(wakeup, [stdout, stderr] if stderr else [stdout], background, late)
        try:
            job.spawn(*launch)
            job.supervise()
        except (OSError, ValueError) as error:
            job.kill()
            known = isinstance(error, OSError)
            send("error", *((*error.args, error.filename) if known else (22, str(error), None)))  # type: ignore[union-attr]
            send("idle")
        finally:
            job.close()


def leave_terminal() -> None:
    """Start a session, so that no command sees the user's terminal or its Ctrl-C.

    Conda's Python cannot do this in `posix_spawn`, so the runner blocks signals until now.
    """
    os.setsid()
    for meant_for_runner in signal.sigpending():
        signal.sigwait({meant_for_runner})
    signal.pthread_sigmask(signal.SIG_SETMASK, ())


def close_inherited() -> None:
    """Commands must not get what the runner's own caller left open."""
    try:
        highest = max(map(int, os.listdir("/dev/fd")))
    except OSError:
        highest = os.sysconf("SC_OPEN_MAX")
    os.closerange(PID_FILE + 1, highest + 1)
    os.set_inheritable(PID_FILE, False)


def adopt_orphans() -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def main() -> int:
    """Fork the keeper. Only its guardian returns, with the keeper's process id."""
    leave_terminal()
    close_inherited()
    sys.path += sys.argv[1:]  # Where psutil is.
    signal.signal(signal.SIGCHLD, lambda *_: None)
    adopt_orphans()
    if keeper := os.fork():
        return keeper
    try:
        os.setpgid(0, 0)  # A signal to its group must spare the guardian.
        adopt_orphans()
        os.pwrite(PID_FILE, os.getpid().to_bytes(4), 4)
        wakeup, alarm = os.pipe()
        os.set_blocking(alarm, False)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        serve(wakeup)
    finally:
        os._exit(0)

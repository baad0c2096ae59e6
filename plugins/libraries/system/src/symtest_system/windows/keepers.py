"""A keeper, which here is a thread of the runner's. Job objects do what a process of its own would.

It takes and gives the messages that `posix.keeper` lists.
"""

import _winapi
import contextlib
import threading
from collections import deque
from typing import Any

from . import _kernel
from ._command import Command

STALL_SECONDS = 5.0
"""How long a keeper may take over what it does at once, before it is given up."""
INHERITED_MB = 0
"""A job's peak holds nothing of its keeper's memory."""
_SIGNAL_SECONDS = 0.1
"""A wait for a lock hears no Ctrl-C, so it is made in pieces."""
_MOST_REPLIES = 256
"""A command that prints faster than the runner listens is held up, as by a full pipe."""


class Alarm:
    """Once it is set, it ends every wait for a keeper that heeds it."""

    def __init__(self) -> None:
        self.is_set = False

    def set(self) -> None:
        self.is_set = True

    def close(self) -> None:
        """It holds nothing."""


class Keeper:
    def __init__(self, alarm: Alarm) -> None:
        self.terminal_session = 0
        self._alarm = alarm
        self._orders: deque[tuple[Any, ...]] = deque()
        self._has_orders: int = _kernel.CreateEvent(None, False, False, None)
        self._replies: deque[tuple[Any, ...]] = deque()
        self._news = threading.Condition()
        self._command: Command | None = None
        self._pid = 0
        self._hung_up = self._has_ended = False
        threading.Thread(target=self._serve, daemon=True).start()

    def send(self, *message: object) -> None:
        with self._news:
            if not self._has_ended:
                self._orders.append(message)
                _kernel.SetEvent(self._has_orders)

    def command_pid(self) -> int:
        """Of the latest command; 0 if it has not started."""
        return self._pid

    def resident_bytes(self) -> int:
        """Of the command and its descendants."""
        import psutil

        total, members = 0, []
        with self._news, contextlib.suppress(OSError):
            members = self._command.job.members() if self._command else []
        for pid in members:
            with contextlib.suppress(psutil.Error):
                total += psutil.Process(pid).memory_info().rss
        return total

    def has_news(self, timeout: float | None, *, heeds_alarm: bool = False) -> bool:
        def is_there() -> bool:
            return bool(self._replies) or self._has_ended

        left = float("inf") if timeout is None else timeout
        with self._news:
            while left > 0 and not (heeds_alarm and self._alarm.is_set):
                if self._news.wait_for(is_there, min(left, _SIGNAL_SECONDS)):
                    break
                left -= _SIGNAL_SECONDS
            return is_there()

    def receive(self) -> tuple[Any, ...]:
        """Call it once there is news. Raises EOFError if the keeper has ended."""
        with self._news:
            if not self._replies:
                raise EOFError
            self._news.notify_all()
            return self._replies.popleft()

    def is_sound(self) -> bool:
        return not self.has_news(0)

    def destroy(self) -> None:
        """Kill all below the keeper, with no help from it."""
        with self._news, contextlib.suppress(OSError):
            self._hung_up = True
            if self._command:
                self._command.job.kill(1)
        self.hang_up()

    def hang_up(self) -> None:
        """The keeper ends everything below it, and stops."""
        with self._news:
            self._hung_up = True
            self._news.notify_all()
        self.send("hang up", None)

    def close(self) -> None:
        self.hang_up()
        with self._news:
            self._news.wait_for(lambda: self._has_ended, 2 * STALL_SECONDS)

    def _tell(self, *message: object) -> None:
        with self._news:
            self._news.wait_for(lambda: len(self._replies) < _MOST_REPLIES or self._hung_up)
            self._replies.append(message)
            self._news.notify_all()

    def _serve(self) -> None:
        try:
            while not self._hung_up:
                if not self._orders:
                    _winapi.WaitForSingleObject(self._has_orders, _winapi.INFINITE)
                    continue
                order, *details = self._orders.popleft()
                if order == "start":  # Any other was meant for a command that has ended since.
                    self._run(*details)
        finally:
            with self._news:
                self._has_ended = True
                _winapi.CloseHandle(self._has_orders)
                self._news.notify_all()

    def _run(self, *details: Any) -> None:
        *launch, stdout, stderr, background, late = details
        last_words: list[tuple[object, ...]] = []

        def tell(*message: object) -> None:
            is_last = message[0] == "idle" or (message[0] == "exit" and message[-2])
            last_words.append(message) if is_last else self._tell(*message)

        self._pid = 0
        command = Command(tell, [stdout, stderr] if stderr else [stdout], background, late)
        self._command = command
        try:
            command.spawn(*launch)
            self._pid = command.job.pid
            if background:
                self._tell("started")
            self._supervise(command)
        except OSError as error:
            last_words += [("error", error.errno, error.strerror, error.filename), ("idle",)]
        except ValueError as error:
            last_words += [("error", 22, str(error), None), ("idle",)]
        finally:
            with contextlib.suppress(OSError):
                command.kill()
            with self._news:
                self._command = None
                command.close()
        # Only now are its files closed, so that the runner can remove them.
        for message in last_words:
            self._tell(*message)

    def _supervise(self, command: Command) -> None:
        while not self._hung_up and not command.advance():
            command.wait(self._has_orders)
            while self._orders:
                command.obey(*self._orders.popleft())

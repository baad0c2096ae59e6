"""One deadline for a whole exchange.

A socket's timeout starts again with each byte, and looking up a name has none. So the exchange
runs in a thread, while the test's own thread watches the clock and the run.
"""

import contextlib
import socket
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from symtest import Cancelled, Context

_T = TypeVar("_T")
_POLL_SECONDS = 0.05
_LONGEST_SOCKET_TIMEOUT = 1e6


class OutOfTime(Exception):
    """The deadline came before the end of the exchange."""


class Watch(Generic[_T]):
    """Watches one exchange."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._is_over = False
        self._results: list[_T] = []
        self._error: Exception | None = None

    @property
    def socket_timeout(self) -> float:
        """Just past the deadline. It ends a thread that was left while it was connecting."""
        return min(max(self._deadline - time.monotonic(), 0) + 1, _LONGEST_SOCKET_TIMEOUT)

    def connected(self, descriptor: int) -> None:
        """The exchange calls this before it sends, so that its connection can be cut."""
        with self._lock:
            if self._is_over:
                raise OutOfTime
            self._sockets.append(socket.socket(fileno=socket.dup(descriptor)))

    def run(self, exchange: Callable[[], _T], context: Context) -> _T:
        """Returns or raises what the exchange does, or raises OutOfTime or Cancelled."""
        thread = threading.Thread(target=self._record, args=[exchange], daemon=True)
        try:
            thread.start()
            while thread.is_alive():
                if context.session.cancelled.is_set():
                    raise Cancelled
                if (left := self._deadline - time.monotonic()) <= 0:
                    raise OutOfTime
                thread.join(min(_POLL_SECONDS, left))
        finally:
            self._cut()
        if self._error:
            raise self._error
        return self._results[0]

    def _record(self, exchange: Callable[[], _T]) -> None:
        try:
            self._results.append(exchange())
        except Exception as error:
            self._error = error

    def _cut(self) -> None:
        with self._lock:
            self._is_over = True
        for each in self._sockets:
            with each, contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

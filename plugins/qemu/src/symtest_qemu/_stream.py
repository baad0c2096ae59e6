"""A socket of QEMU's, read at all times: a full one would stall the guest."""

from __future__ import annotations

import contextlib
import socket
import threading
import time

from symtest import Cancelled, SymtestError

MAX_BYTES = 256 * 2**20
_POLL_SECONDS = 0.05
_SEND_SECONDS = 30


class Stream:
    """Waiting raises TimeoutError at the deadline, and EOFError once QEMU has gone."""

    def __init__(self, connection: socket.socket, cancelled: threading.Event) -> None:
        connection.settimeout(_SEND_SECONDS)
        self._connection = connection
        self._cancelled = cancelled
        self._buffer = bytearray()
        self._ended = False
        self._news = threading.Condition()
        self._reader = threading.Thread(target=self._follow, daemon=True)
        self._reader.start()

    def send(self, text: str) -> None:
        try:
            self._connection.sendall(text.encode(errors="surrogateescape"))
        except ConnectionError:
            raise EOFError from None

    def until(self, marker: bytes, deadline: float) -> bytes:
        """Take all that comes before the marker, and the marker."""
        searched = 0
        with self._news:
            while (found := self._buffer.find(marker, searched)) < 0:
                if len(self._buffer) > MAX_BYTES:
                    raise SymtestError(f"over {MAX_BYTES >> 20} MiB of output; use a share")
                searched = max(len(self._buffer) - len(marker), 0)
                self._wait(deadline)
            data = bytes(self._buffer[:found])
            del self._buffer[: found + len(marker)]
            return data

    def until_quiet(self, deadline: float) -> bytes:
        """Take what has come, once there is something and no more follows."""
        with self._news:
            while self._wait(deadline) or not self._buffer:
                pass
            data = bytes(self._buffer)
            self._buffer.clear()
            return data

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
        self._reader.join()
        self._connection.close()

    def _wait(self, deadline: float) -> bool:
        if self._cancelled.is_set():
            raise Cancelled
        if self._ended:
            raise EOFError
        if time.monotonic() >= deadline:
            raise TimeoutError
        return self._news.wait(_POLL_SECONDS)

    def _follow(self) -> None:
        while not self._ended:
            try:
                data = self._connection.recv(1 << 18)
            except TimeoutError:
                continue
            except OSError:
                data = b""
            with self._news:
                self._buffer += data if len(self._buffer) <= MAX_BYTES else b""
                self._ended = not data
                self._news.notify_all()

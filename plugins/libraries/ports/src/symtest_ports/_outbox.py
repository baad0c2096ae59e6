"""Frames on their way into a link. Any thread may add one, and none ever blocks here."""

from __future__ import annotations

import threading
from collections import deque

from ._links import Link


class Outbox:
    def __init__(self, link: Link) -> None:
        self.size = 0
        """In bytes that the link has not taken yet."""
        self._link = link
        self._pieces: deque[memoryview] = deque()
        self._lock = threading.Lock()

    def add(self, frame: bytes) -> None:
        with self._lock:
            self._pieces.append(piece := memoryview(self._link.encode(frame)))
            self.size += len(piece)

    def flush(self) -> bool:
        """Write what the link takes, and say whether that was all. OSError drops the frame."""
        with self._lock:
            while self._pieces:
                piece = self._pieces.popleft()
                self.size -= len(piece)
                try:
                    rest = piece[self._link.connection.send(piece) :]
                except BlockingIOError:
                    rest = piece
                if rest:
                    self._pieces.appendleft(rest)
                    self.size += len(rest)
                    return False
        return True

    def close(self) -> None:
        with self._lock:
            self._link.connection.close()

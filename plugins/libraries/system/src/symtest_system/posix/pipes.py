"""Named pipes. No wait is longer than the seconds that it is given."""

import os
import select
from io import FileIO
from pathlib import Path

from .keepers import is_ready


def _open(path: Path, mode: str) -> FileIO:
    return FileIO(path, mode, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))


def is_readable(descriptor: int, seconds: float) -> bool:
    """Whether a read of a file or a pipe would return at once."""
    return bool(select.select([descriptor], [], [], seconds)[0])


class Feed:
    """A command reads from `path` what is written here."""

    def __init__(self, unused_path: Path) -> None:
        self.path = unused_path
        os.mkfifo(self.path)
        # Our own reading end keeps writes from failing, and shows what the command left unread.
        self._unread = _open(self.path, "r")
        self._pipe = _open(self.path, "w")
        self._sent = 0

    def write(self, data: bytes | memoryview, seconds: float) -> int:
        """How many bytes it took. Offer the rest again."""
        if not (count := self._pipe.write(data) or 0):
            is_ready(self._pipe.fileno(), select.POLLOUT, seconds)
        self._sent += count
        return count

    def finish(self) -> None:
        """The command gets end of file. Call it again now and then, for as long as that runs."""
        self._pipe.close()
        # A command that opens /dev/stdin waits there until the pipe has a writer again.
        _open(self.path, "w").close()

    def was_read(self) -> bool:
        """Whether the command, which has ended, took any of it."""
        return len(self._unread.readall() or b"") < self._sent

    def close(self) -> None:
        self._pipe.close()
        self._unread.close()


class Drain:
    """What a command writes to `path` is read here."""

    def __init__(self, unused_path: Path) -> None:
        self.path = unused_path
        os.mkfifo(self.path)
        # Opened for both reading and writing, it does not wait for the other side.
        self._pipe = _open(self.path, "r+")

    def read_into(self, buffer: memoryview, seconds: float) -> int:
        """How many bytes have come, which may be none yet."""
        count = self._pipe.readinto(buffer)
        if not count and is_ready(self._pipe.fileno(), select.POLLIN, seconds):
            count = self._pipe.readinto(buffer)
        return count or 0

    def close(self) -> None:
        self._pipe.close()

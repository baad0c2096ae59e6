"""Named pipes. No wait is longer than the seconds that it is given."""

import _winapi
import msvcrt
import time
from pathlib import Path

from ._streams import Stream


def is_readable(descriptor: int, seconds: float) -> bool:
    """Whether a read of a file or a pipe would return at once."""
    try:
        if _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor), 0)[0]:
            return True
    except OSError:
        return True  # It is a file, or a pipe at its end.
    time.sleep(seconds)
    return False


class Feed:
    """A command reads from `path` what is written here."""

    def __init__(self, unused_path: Path) -> None:
        self._stream = Stream(inbound=False)
        self.path = Path(self._stream.path)
        self._was_offered = False

    def write(self, data: bytes | memoryview, seconds: float) -> int:
        """How many bytes it took. Offer the rest again."""
        self._was_offered = True
        try:
            if count := self._stream.write(data):
                return count
            self._stream.wait(seconds)
        except OSError:
            time.sleep(seconds)  # The command has closed it, which its exit will show.
        return 0

    def finish(self) -> None:
        """The command gets end of file. Call it again now and then, for as long as that runs."""
        self._stream.close()

    def was_read(self) -> bool:
        """Windows does not tell, so all that was offered counts."""
        return self._was_offered

    def close(self) -> None:
        self._stream.close()


class Drain:
    """What a command writes to `path` is read here."""

    def __init__(self, unused_path: Path) -> None:
        self._stream = Stream(inbound=True)
        self.path = Path(self._stream.path)
        self._held = memoryview(b"")

    def read_into(self, buffer: memoryview, seconds: float) -> int:
        """How many bytes have come, which may be none yet."""
        if not self._held:
            if (data := self._stream.read()) is None and self._stream.wait(seconds):
                data = self._stream.read()
            if data == b"":
                time.sleep(seconds)  # The command has closed it, which its exit will show.
            self._held = memoryview(data or b"")
        count = min(len(buffer), len(self._held))
        buffer[:count], self._held = self._held[:count], self._held[count:]
        return count

    def close(self) -> None:
        self._stream.close()

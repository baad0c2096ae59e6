"""All the text so far, on disk once there is much of it."""

import codecs
import os
import threading
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

_IN_MEMORY_BYTES = 1 << 20
_LONGEST_CHARACTER = 4


class Window(NamedTuple):
    """A part of the backlog. Places are counted in bytes of UTF-8."""

    start: int
    end: int
    text: str
    before: str
    """The character before the text, unless the text starts a line."""
    is_last: bool

    def place_of(self, index: int) -> int:
        return self.start + len(self.text[:index].encode())


class Backlog:
    """One thread may append while another reads."""

    def __init__(self, folder: Path) -> None:
        self.size = 0
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=str(folder))  # noqa: SIM115
        self._lock = threading.Lock()

    def append(self, text: str) -> None:
        with self._lock:
            if not self._file.closed:
                self._file.seek(0, os.SEEK_END)
                self.size += self._file.write(text.encode())

    def window(self, start: int, size: int) -> Window:
        """A character that either end would cut is left out."""
        lead = min(start, _LONGEST_CHARACTER)
        with self._lock:
            self._file.seek(start - lead)
            data, is_last = self._file.read(lead + size), start + size >= self.size
        while lead < len(data) and 0x80 <= data[lead] < 0xC0:
            lead, start = lead + 1, start + 1
        text, length = codecs.utf_8_decode(data[lead:])
        before = data[:lead].decode(errors="ignore")[-1:].replace("\n", "")
        return Window(start, start + length, text, before, is_last)

    def close(self) -> None:
        with self._lock:
            self._file.close()

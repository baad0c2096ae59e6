"""Locks, replacing a file, and the names that a file may have."""

import contextlib
import fcntl
import os
import re
from pathlib import Path

LINE_END = "\n"
_BLOCK = 1 << 30


class Lock:
    """It keeps out other threads and processes, until it is closed or its process ends."""

    def __init__(self, descriptor: int, own_file: Path | None) -> None:
        self.descriptor = descriptor
        self._own_file = own_file

    @classmethod
    def on_folder(cls, folder: Path | str) -> "Lock":
        return cls(os.open(folder, os.O_RDONLY), None)

    @classmethod
    def on_file(cls, path: Path) -> "Lock":
        """The file is made for the lock, and goes with its last holder. Writes to it append."""
        return cls(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666), path)

    def take(self, *, shared: bool = False) -> bool:
        """False if another holds it."""
        mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        try:
            fcntl.flock(self.descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        # Its last holder may have removed the file since it was opened.
        return not self._own_file or bool(os.fstat(self.descriptor).st_nlink)

    def wait(self) -> None:
        """Take a folder's lock, however long that takes."""
        fcntl.flock(self.descriptor, fcntl.LOCK_EX)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if self._own_file and self.take():
                self._own_file.unlink()
        os.close(self.descriptor)


def replace(source: Path, target: Path) -> None:
    """Atomically."""
    os.replace(source, target)


def of_any_length(path: Path) -> Path:
    """A spelling of the path that the system takes however long it is."""
    return path


def cache_home() -> Path:
    return Path.home() / ".cache"


def temporary_home() -> str:
    return "/tmp"


def fault_of_name(name: str) -> str | None:
    """Why a relative path, with `/` between its parts, would not name a plain file here."""
    return None


def has_no_blocks(status: os.stat_result) -> bool:
    """As a file of /proc or /sys, which holds more or less than its size says."""
    return not status.st_blocks


def may_be_an_alias(path: str) -> bool:
    """Whether the last part of a path may be other than the file's own name."""
    return os.path.islink(path)


def share_blocks(source: str, target: str, size: int) -> bool:
    """The kernel's own copy is a reflink where the disk allows. False if it did not copy all."""
    copied = 0
    with (
        contextlib.suppress(OSError, AttributeError),
        open(source, "rb", buffering=0) as old,
        open(target, "wb", buffering=0) as new,
    ):
        while count := os.copy_file_range(old.fileno(), new.fileno(), _BLOCK):
            copied += count
    return 0 < copied == size


def pattern_of(path: str) -> str:
    """A regex for the usual spellings of a path."""
    return re.escape(path)

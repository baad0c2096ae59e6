"""Locks, replacing a file, and the names that a file may have."""

import contextlib
import hashlib
import msvcrt
import os
import re
import stat
import tempfile
import time
from collections.abc import Callable
from ctypes import byref
from pathlib import Path
from typing import TypeVar

from . import _kernel

LINE_END = "\r\n"

_T = TypeVar("_T")
_PATIENCE_SECONDS = 3
"""For a reader or a virus scanner to close a file."""
_POLL_SECONDS = 0.01
_FAIL_AT_ONCE, _EXCLUSIVE = 1, 2
_LOCK_VIOLATION = 33
_FAR_PAST_THE_END = 1 << 30
"""A locked byte cannot be read, so the one that is locked is in no file."""
_LONG, _LONG_SHARE = "\\\\?\\", "\\\\?\\UNC\\"
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\..*)?", re.IGNORECASE)


def _patiently(work: Callable[[], _T]) -> _T:
    limit = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < limit:
        with contextlib.suppress(PermissionError):
            return work()
        time.sleep(_POLL_SECONDS)
    return work()


class Lock:
    """It keeps out other threads and processes, until it is closed or its process ends."""

    def __init__(self, path: Path) -> None:
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_BINARY
        # It cannot be opened while its last holder is removing it.
        self.descriptor = _patiently(lambda: os.open(path, flags))
        self._path = path
        self._handle = msvcrt.get_osfhandle(self.descriptor)
        self._byte = _kernel.Overlapped(offset_high=_FAR_PAST_THE_END)

    @classmethod
    def on_folder(cls, folder: Path | str) -> "Lock":
        """A folder cannot be locked, so a file of the user's stands for it."""
        name = os.path.normcase(os.path.realpath(folder, strict=True))
        (home := cache_home() / "symtest/folders").mkdir(parents=True, exist_ok=True)
        return cls(home / hashlib.sha256(os.fsencode(name)).hexdigest()[:32])

    @classmethod
    def on_file(cls, path: Path) -> "Lock":
        """The file is made for the lock, and goes with its last holder. Writes to it append."""
        return cls(path)

    def take(self, *, shared: bool = False) -> bool:
        """False if another holds it."""
        flags = _FAIL_AT_ONCE | (0 if shared else _EXCLUSIVE)
        try:
            _kernel.LockFileEx(self._handle, flags, 0, 1, 0, byref(self._byte))
        except OSError as error:
            if error.winerror != _LOCK_VIOLATION:
                raise
            return False
        return True

    def wait(self) -> None:
        """Take a folder's lock, however long that takes. The system's wait would hear no Ctrl-C."""
        while not self.take():
            time.sleep(_POLL_SECONDS)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            _kernel.UnlockFileEx(self._handle, 0, 1, 0, byref(self._byte))
        os.close(self.descriptor)
        with contextlib.suppress(OSError):
            self._path.unlink()  # It fails if another has it open.


def replace(source: Path, target: Path) -> None:
    """Atomically. A file that is open cannot be replaced, so this waits a little for its reader."""
    is_read_only = target.exists() and not os.access(target, os.W_OK)
    if is_read_only:
        target.chmod(stat.S_IWRITE)
    try:
        _patiently(lambda: os.replace(source, target))
    except PermissionError as error:
        if is_read_only:
            source.chmod(stat.S_IWRITE)  # So that it can be removed.
            target.chmod(stat.S_IREAD)
        cause = "another program has it open, or you may not change it"
        raise PermissionError(error.errno, cause) from None


def of_any_length(path: Path) -> Path:
    """A spelling of the path that the system takes however long it is."""
    if (name := os.path.abspath(path)).startswith((_LONG, "\\\\.\\")):
        return path
    return Path(_LONG_SHARE + name[2:] if name.startswith("\\\\") else _LONG + name)


def in_usual_form(path: str) -> str:
    return path.replace(_LONG_SHARE, "\\\\", 1).removeprefix(_LONG)


def cache_home() -> Path:
    return Path(os.environ.get("LOCALAPPDATA") or tempfile.gettempdir())


def temporary_home() -> str:
    return tempfile.gettempdir()


def fault_of_name(name: str) -> str | None:
    """Why a relative path, with `/` between its parts, would not name a plain file here."""
    if forbidden := re.search(r'[<>:"|?*\\\x00-\x1f]', name):
        return f"Windows allows no {forbidden[0]!r} in the name of a file"
    for part in name.split("/"):
        if _DEVICE.fullmatch(part):
            return f"to Windows, {part!r} is a device"
        if part.endswith((" ", ".")) and part not in (".", ".."):
            return f"Windows would drop the end of {part!r}"
    return None


def has_no_blocks(status: os.stat_result) -> bool:
    """As a file of /proc or /sys on Linux."""
    return False


def may_be_an_alias(path: str) -> bool:
    """Any name may be a short one, or differ in letter case."""
    return True


def share_blocks(source: str, target: str, size: int) -> bool:
    """False, since the file must be copied in the usual way."""
    return False


def pattern_of(path: str) -> str:
    """A regex for a path in any letter case, with `/`, `\\` or the doubled one of JSON."""
    return "(?i:" + r"(?:/|\\\\?)".join(map(re.escape, path.split(os.sep))) + ")"

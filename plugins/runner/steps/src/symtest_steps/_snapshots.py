"""A file or a tree as it was, so that a change to it can be told."""

import contextlib
import hashlib
import os
import stat
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_HELD_BYTES = 16 * 2**20
CLOCK_TICK_NS = 20_000_000


class Stamp(NamedTuple):
    """What a write to a file changes."""

    mode: int
    inode: int
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, path: str, *, follow: bool = True) -> "Stamp | None":
        try:
            found = os.stat(path, follow_symlinks=follow)
        except (OSError, ValueError):
            return None
        return cls(found.st_mode, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_settled(self) -> bool:
        """A second write within one tick of the clock could leave the same stamp."""
        return time.time_ns() - self.changed > CLOCK_TICK_NS

    @property
    def of_content(self) -> tuple[int, ...]:
        """A new mode or a new hard link does not show in this."""
        return (self.inode, self.size, self.modified) if self.is_file else (stat.S_IFMT(self.mode),)


class Snapshot:
    """It holds the first 16 MiB of files whole. The rest go by their size and time."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._stamps = dict(stamps_below(root))
        self._recent = {path for path, stamp in self._stamps.items() if not stamp.is_settled}
        self._contents: dict[str, bytes] = {}
        room = _HELD_BYTES
        for path, stamp in self._stamps.items():
            if stamp.size <= room and (content := _content(path, stamp)) is not None:
                self._contents[path] = content
                room -= stamp.size

    @property
    def was_there(self) -> bool:
        return bool(self._stamps)

    @property
    def signature(self) -> str:
        return _signature(self._stamps.items())

    def written(self) -> dict[str, bool]:
        """The paths that have been written since, and for each whether its content is new."""
        now, found = dict(stamps_below(self._root)), {}
        for path in sorted(now.keys() | self._stamps.keys()):
            old, new = self._stamps.get(path), now.get(path)
            if old == new and path not in self._recent:
                continue
            is_written = not (old and new and old.of_content == new.of_content)
            is_new = is_written
            if new and path in self._contents:
                is_new = _content(path, new) != self._contents[path]
            if is_written or is_new:
                found[path] = is_new
        return found

    def original(self, path: str) -> bytes | None:
        stamp = self._stamps.get(path)
        return self._contents.get(path) if stamp and stamp.is_file else None


def signature(root: str) -> str:
    """It changes whenever something there is written."""
    return _signature(stamps_below(root))


def _signature(stamps: Iterable[tuple[str, Stamp]]) -> str:
    contents = sorted((path, stamp.of_content) for path, stamp in stamps)
    return hashlib.sha256(repr(contents).encode()).hexdigest()


def stamps_below(root: str) -> Iterator[tuple[str, Stamp]]:
    paths = [root]
    for path in paths:
        if stamp := Stamp.of(path, follow=path == root):
            yield path, stamp
            if stat.S_ISDIR(stamp.mode):
                with contextlib.suppress(OSError):
                    paths += (os.path.join(path, name) for name in os.listdir(path))


def _content(path: str, stamp: Stamp) -> bytes | None:
    with contextlib.suppress(OSError):
        if stat.S_ISLNK(stamp.mode):
            return os.fsencode(os.readlink(path))
        if stamp.is_file and stamp.size <= _HELD_BYTES:
            with open(path, "rb", buffering=0) as file:
                return file.read()
    return None

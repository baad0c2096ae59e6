"""strace's log, as system calls.

    PID name(ARGUMENTS) = RESULT
    PID name(ARGUMENTS <unfinished ...>
    PID <... name resumed>ARGUMENTS) = RESULT

Every string is in hexadecimal, so that no file's name can look like a part of a line. A descriptor
is followed by its path in angle brackets.
"""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

_FORKS = ("clone", "clone3", "fork", "vfork")
_WITH_ADDRESSES = ("bind", "connect", "getsockname", "sendto", "sendmsg", "sendmmsg")
_OTHERS = ("fchdir", "getdents", "getdents64", "unshare", "setns", "io_uring_setup")
OPTIONS = (
    *("-f", "--seccomp-bpf", "-q", "-y", "-xx", "-s1", "-A"),
    "-esignal=!CHLD,URG,ALRM,PROF",
    "-etrace=%file," + ",".join(f"?{name}" for name in (*_FORKS, *_WITH_ADDRESSES, *_OTHERS)),
    "-everbose=" + ",".join(f"?{name}" for name in ("clone3", "openat2", *_WITH_ADDRESSES)),
)
UNREADABLE = "?"
"""The name of a call whose line makes no sense."""

_UNFINISHED = " <unfinished ...>"
_CALL = re.compile(r"(?P<name>\w+)\((?P<arguments>.*)\) += (?P<result>.*)")
_TOKEN = re.compile(r'(AT_FDCWD)?<([^>]*)>|"([^"]*)"')


class Syscall(NamedTuple):
    name: str
    paths: tuple[str, ...]
    """Absolute. A descriptor that no path follows stands for its own."""
    arguments: str
    error: str
    """Such as `ENOENT`; empty if it succeeded."""
    opened: str = ""
    """The real path of the descriptor that it returned."""
    is_the_workers: bool = False
    """symtest itself made it, and not a command."""


@lru_cache(maxsize=1 << 14)
def text_of(escaped: str) -> str:
    return os.fsdecode(bytes.fromhex(escaped.replace("\\x", ""))) if "\\x" in escaped else escaped


class _Place:
    """A current folder, which threads share."""

    def __init__(self, folder: str) -> None:
        self.folder = folder


class Log:
    """It follows each process's current folder, from one piece of the log to the next."""

    def __init__(self, folder: str) -> None:
        self._first_folder = folder
        self._places: dict[str, _Place] = {}
        self._worker: set[str] = set()
        self._unfinished: dict[str, str] = {}
        self._early: dict[str, list[str]] = {}
        """A child's lines may come before the one that says whose child it is."""

    @property
    def has_orphans(self) -> bool:
        return bool(self._early)

    def calls(self, lines: Iterable[str]) -> Iterator[Syscall]:
        for line in lines:
            pid, _, rest = line.partition(" ")
            if not self._worker:
                self._worker.add(pid)
                self._places[pid] = _Place(self._first_folder)
            try:
                yield from self._take(pid, rest.strip())
            except (IndexError, ValueError):
                # As when a full disk has cut a line short, and the next one is joined to it.
                yield Syscall(UNREADABLE, (), rest, "")

    def _take(self, pid: str, text: str) -> Iterator[Syscall]:
        if pid not in self._places:
            self._early.setdefault(pid, []).append(text)
        elif text.endswith(_UNFINISHED):
            self._unfinished[pid] = text.removesuffix(_UNFINISHED)
        elif text.startswith(("+++ exited", "+++ killed")):
            del self._places[pid]
            self._worker.discard(pid)
        elif not text.startswith("---"):
            if text.startswith("<... "):
                text = self._unfinished.pop(pid, "") + text.partition(">")[2]
            yield from self._whole(pid, text)

    def _whole(self, pid: str, text: str) -> Iterator[Syscall]:
        if not (call := _CALL.fullmatch(text)):
            yield Syscall(UNREADABLE, (), text, "")
            return
        name, arguments, result = call.groups()
        error = result.split()[1] if result.startswith("-1") else ""
        if result.startswith("?"):
            return  # It was killed in the call, or the call starts again.
        if name in _FORKS:
            yield Syscall(name, (), arguments, error)
            yield from self._forked(pid, result, arguments) if not error else ()
            return
        place = self._places[pid]
        paths = () if name in _WITH_ADDRESSES else _paths(name, arguments, place)
        if name in ("chdir", "fchdir") and not error:
            place.folder = paths[0]
        opened = text_of(result.partition("<")[2].partition(">")[0])
        if name in _WITH_ADDRESSES:
            paths = (place.folder,)
        yield Syscall(name, paths, arguments, error, opened, pid in self._worker)

    def _forked(self, parent: str, child: str, arguments: str) -> Iterator[Syscall]:
        place = self._places[parent]
        self._places[child] = place if "CLONE_FS" in arguments else _Place(place.folder)
        if parent in self._worker and "CLONE_THREAD" in arguments:
            self._worker.add(child)
        for text in self._early.pop(child, ()):
            yield from self._take(child, text)


def _paths(name: str, arguments: str, place: _Place) -> tuple[str, ...]:
    paths: list[str] = []
    start = None
    for here, folder, path in _TOKEN.findall(arguments):
        if folder:
            start = text_of(folder)
            place.folder = start if here else place.folder
        elif name.startswith("symlink") and not paths:
            paths.append(text_of(path))  # It starts from the link's folder.
        else:
            # An empty one means the descriptor's own file, which has been opened before.
            whole = os.path.join(start or place.folder, text_of(path))
            paths.append(whole if path else "")
            start = None
    return (*paths, start) if start else tuple(paths)

"""What a stretch of system calls looked at, and what it made.

A path is an input only if the test looked at it before it had made it its own.
"""

import os
from collections.abc import Callable, Collection, Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from ._interpreters import interpreters
from ._sockets import Address, addresses
from ._syscalls import UNREADABLE, Syscall
from .states import Input, Kind

_MISSES = ("ENOENT", "ENOTDIR")
_NOT_INPUTS = ("/proc", "/sys", "/dev")
_RAM_DISK = "/dev/shm"
"""Unlike the rest of /dev it holds plain files, and even whole checkouts."""
_CREATING = ("mkdir", "mkdirat", "mknod", "mknodat")
_LOOKING = """
    access faccessat faccessat2 stat stat64 newfstatat fstatat64 statx statfs statfs64 chdir fchdir
    getxattr listxattr inotify_add_watch lstat lstat64 readlink readlinkat lgetxattr llistxattr
"""
_ALTERING = """
    chmod fchmodat fchmodat2 chown lchown fchownat utime utimes utimensat futimesat truncate
    setxattr lsetxattr removexattr lremovexattr
"""
Seen = Literal["missed", "found", "read"]


class Look(NamedTuple):
    seen: Seen
    is_the_workers: bool


class Footprint:
    def __init__(
        self, ignored: Collection[str], libraries: tuple[str, ...], suite: Collection[str] = ()
    ) -> None:
        """Nothing in an `ignored` folder is an input, nor what symtest reads of its `libraries`.

        But a library that holds one of the paths in `suite` is the test's own data.
        """
        self.looks: dict[Input, Look] = {}
        self.written: set[str] = set()
        self.owned: set[str] = set()
        """Nothing that was at these paths or below them is left."""
        self.written_in_scratch: set[str] = set()
        """The folders that were written in, among those that are ignored or its own."""
        self.appended: set[str] = set()
        self.hard_linked: set[str] = set()
        self.bound: set[Address] = set()
        self.reached: set[Address] = set()
        self.doubt: str | None = None
        self._ignored = {*_NOT_INPUTS, *ignored}
        self._libraries = libraries
        self._installed_suites = tuple(
            folder + path.removeprefix(folder).partition("/")[0]
            for path in suite
            if (folder := max(filter(path.startswith, libraries), key=len, default=""))
        )
        self._links: dict[str, str] = {}
        """Those that the test made, which may be gone by the time that its log is read."""
        self._programs: set[str] = set()
        self._moved_in: set[str] = set()

    def take(self, call: Syscall) -> None:
        if use := _USES.get(call.name):
            use(self, call)
        elif call.name == UNREADABLE:
            self.doubt = "its trace could not be read"
        elif not call.error:
            self.doubt = f"it used {call.name}, which hides what it reads"

    def is_own(self, path: str) -> bool:
        above = takewhile(lambda each: each != _RAM_DISK, _upwards(path))
        return any(each in self.owned or each in self._ignored for each in above)

    def _plain(self, path: str, *, follows: bool = True) -> str:
        """Resolves the links that the test made, and `..` in a folder that may be gone."""
        for _ in range(40 if self._links else 0):
            above = [*_upwards(path)][0 if follows else 1 :]
            if not (link := next((each for each in reversed(above) if each in self._links), None)):
                break
            path = self._links[link] + path[len(link) :]
        before, dots, after = f"{path}/".rpartition("/../")
        if dots and not self.is_own(os.path.normpath(before.partition("/../")[0])):
            return os.path.join(before, "..", os.path.normpath(after or ".")).removesuffix("/.")
        return os.path.normpath(path).replace("//", "/")

    def _look(self, call: Syscall, path: str, kind: Kind, seen: Seen) -> None:
        if not path.startswith("/"):
            return  # It is a pipe or a socket, or a file that is open already.
        path = self._plain(path, follows=kind != "link")
        is_a_library = path.startswith(self._libraries)
        if call.is_the_workers and is_a_library and not path.startswith(self._installed_suites):
            return
        inside = path if kind == "listing" else os.path.dirname(path)
        if self._moved_in and not self._moved_in.isdisjoint(_upwards(inside)):
            self.doubt = "it renamed a folder, and then read from it"
        # Python reads a module's bytecode only if the source, which it asks about, is the same.
        if self.is_own(path) or "/__pycache__/" in f"{path}/":
            return
        what, look = Input(path, kind), Look(seen, call.is_the_workers)
        if (first := self.looks.setdefault(what, look)) != look:
            # What the test made after it had missed a path is its own, but another's is not.
            is_kept = first.seen == "missed" and (seen == "missed" or path in self.written)
            strongest: Seen = "read" if "read" in (seen, first.seen) else "found"
            strongest = "missed" if is_kept else strongest
            self.looks[what] = Look(strongest, first.is_the_workers and call.is_the_workers)

    def _write(self, call: Syscall, path: str, *, owns: bool) -> None:
        if not path.startswith("/"):
            return
        path = self._plain(path, follows=False)
        self._look(call, os.path.dirname(path), "file", "found")
        if "/__pycache__/" in f"{path}/":
            return
        if not self.is_own(os.path.dirname(path)):
            self.written.add(path)
        else:
            self.written_in_scratch.add(os.path.dirname(path))
        if owns:
            self.owned.add(path)

    def _look_at(self, call: Syscall) -> None:
        is_link = call.name.startswith(("l", "readlink")) or "NOFOLLOW" in call.arguments
        kind: Kind = "link" if is_link else "file"
        # A program may go by a file's time, which stands for its content: make does, and Python
        # for a module. symtest reads what it judges.
        is_module = call.paths[0].endswith(".py")
        if call.is_the_workers and not is_module and not call.name.startswith("readlink"):
            kind = "entry"
        self._look(call, call.paths[0], kind, _seen(call))

    def _alter(self, call: Syscall) -> None:
        if not call.is_the_workers:
            self._look_at(call)
        if not call.error:
            self._write(call, call.paths[0], owns=False)

    def _open(self, call: Syscall) -> None:
        path, flags = call.paths[0], call.arguments
        if call.error or any(each in flags for each in ("O_DIRECTORY", "O_PATH", "O_TMPFILE")):
            self._look(call, path, "file", _seen(call))
            return
        if "O_EXCL" in flags:
            self._create(call)
            return
        empties = "O_TRUNC" in flags or call.name == "creat"
        # The second is where it leads, which may be outside a folder that is ignored.
        for each in dict.fromkeys([path, call.opened]):
            if not empties and "O_WRONLY" not in flags:
                self._look(call, each, "file", "read")
            elif "O_CREAT" not in flags and call.name != "creat":
                self._look(call, each, "file", "found")
            else:
                self._look(call, each, "place", "found")
            if "O_APPEND" in flags and not empties and not self.is_own(self._plain(each)):
                self.appended.add(self._plain(each))
            if "O_RDONLY" not in flags or "O_CREAT" in flags:
                self._write(call, self._plain(each), owns=empties)

    def _execute(self, call: Syscall) -> None:
        path = call.paths[0]
        # A missing interpreter gives the same error as a missing program.
        is_missing = call.error in _MISSES and not os.path.exists(path)
        self._look(call, path, "file", "missed" if is_missing else "read")
        if path not in self._programs:
            self._programs.add(path)
            for each in interpreters(self._plain(path)) if path else ():
                self._look(call, os.path.join(os.path.dirname(path), each), "file", "read")

    def _list(self, call: Syscall) -> None:
        self._look(call, call.paths[0] if call.paths else "", "listing", "read")

    def _create(self, call: Syscall) -> None:
        """It fails if the path is taken."""
        path = call.paths[-1] if call.name.startswith("symlink") else call.paths[0]
        self._look(call, path, "link", _seen(call) if call.error else "missed")
        if not call.error:
            self._write(call, path, owns=True)

    def _link(self, call: Syscall) -> None:
        self._create(call)
        if not call.error:
            link = self._plain(call.paths[-1], follows=False)
            self._links[link] = os.path.join(os.path.dirname(link), call.paths[0])

    def _move(self, call: Syscall) -> None:
        old, new = call.paths
        self._look(call, old, "link", _seen(call) if call.error else "read")
        if call.error or call.name.startswith("link") or "NOREPLACE" in call.arguments:
            self._look(call, new, "link", "found" if call.error else "missed")
        else:
            self._look(call, new, "place", "found")
        if call.error:
            return
        old, new = (self._plain(each, follows=False) for each in (old, new))
        moved = {each: to for each, to in self._links.items() if old in _upwards(each)}
        if call.name.startswith("link"):
            self.hard_linked.add(old)
        elif not self.is_own(old) or old in self._moved_in:
            self._moved_in.add(new)
        self._links.pop(new, None)
        self._links |= {new + each[len(old) :]: to for each, to in moved.items()}
        self._write(call, new, owns=True)
        if call.name.startswith("rename"):
            self._write(call, old, owns=True)

    def _remove(self, call: Syscall) -> None:
        path = call.paths[0]
        if not call.is_the_workers or call.error not in ("", *_MISSES):
            self._look(call, path, "link", _seen(call))
        self._look(call, path, "place", "found")
        if call.error in ("", "ENOENT"):
            self._write(call, path, owns=True)
            self._links.pop(self._plain(path, follows=False), None)

    def _bind(self, call: Syscall) -> None:
        if not call.error:
            for each in addresses(call):
                self.bound.add(each)
                if each.place.startswith("AF_"):
                    self.reached.add(Address("", "a network interface"))

    def _reach(self, call: Syscall) -> None:
        for each in addresses(call):
            if call.error in _MISSES:
                self._look(call, each.place, "file", "missed")
            else:
                self.reached.add(each)

    def _note_namespaces(self, call: Syscall) -> None:
        if "CLONE_NEW" in call.arguments or "CLONE_UNTRACED" in call.arguments:
            self.doubt = "it made a namespace or an untraced process, which hides what it reads"


def _seen(call: Syscall) -> Seen:
    return "missed" if call.error in _MISSES else "found"


def _upwards(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


_USES: dict[str, Callable[[Footprint, Syscall], None]] = {
    **dict.fromkeys(_LOOKING.split(), Footprint._look_at),
    **dict.fromkeys(_ALTERING.split(), Footprint._alter),
    **dict.fromkeys(("open", "openat", "openat2", "creat"), Footprint._open),
    **dict.fromkeys(("execve", "execveat"), Footprint._execute),
    **dict.fromkeys(("getdents", "getdents64"), Footprint._list),
    **dict.fromkeys(_CREATING, Footprint._create),
    **dict.fromkeys(("symlink", "symlinkat"), Footprint._link),
    **dict.fromkeys(("link", "linkat", "rename", "renameat", "renameat2"), Footprint._move),
    **dict.fromkeys(("unlink", "unlinkat", "rmdir"), Footprint._remove),
    **dict.fromkeys(("bind", "getsockname"), Footprint._bind),
    **dict.fromkeys(("connect", "sendto", "sendmsg", "sendmmsg"), Footprint._reach),
    **dict.fromkeys(("clone", "clone3", "fork", "vfork", "getcwd"), Footprint._note_namespaces),
}

"""What a test can learn of a path, as a short text that changes when that does."""

import hashlib
import os
import stat
import time
from typing import Literal, NamedTuple

Kind = Literal["file", "link", "entry", "listing", "place", "output"]
"""`file` is whatever the path leads to, and `link` the same without following a last link. `entry`
leaves out a file's content. `place` is whether a file could be written there. `output` is what was
written, and goes by size and time if it is large."""
ABSENT = "absent"
UNKNOWN = "unknown"
"""It equals no state that a path can have."""
NOT_LISTED = (".symtest", "__pycache__")
Digests = dict[str, tuple[str, str]]
"""For a file's path: its stamp when it was read, and its digest."""

_MOST_OUTPUT_BYTES = 1 << 24
_SETTLED_NS = 2_000_000_000
"""On some disks a second write within this time leaves the same stamp."""


class Input(NamedTuple):
    path: str
    kind: Kind


class States:
    """A file is read again only if its stamp is new."""

    def __init__(self, digests: Digests) -> None:
        self.digests = digests
        self._known: dict[Input, str] = {}

    def forget(self) -> None:
        """Call it whenever a test has run."""
        self._known = {}

    def of(self, what: Input) -> str:
        known = self._known
        if what not in known:
            known[what] = self.now(what)
        return known[what]

    def now(self, what: Input) -> str:
        try:
            return self._state(*what)
        except (FileNotFoundError, NotADirectoryError):
            return ABSENT
        except OSError as error:
            return f"error {error.errno}"

    def _state(self, path: str, kind: Kind) -> str:
        if kind == "listing":
            return _listing(path)
        if kind == "place":
            return _place(path)
        is_dangling = kind == "entry" and not os.path.exists(path)
        if (kind == "link" or is_dangling) and os.path.islink(path):
            return f"link {os.readlink(path)}"
        found = os.stat(path)
        if stat.S_ISDIR(found.st_mode):
            # Later paths start from where it really is.
            return f"folder {found.st_mode:o} {os.path.realpath(path)}"
        if kind == "entry":
            return f"{found.st_mode:o} {bool(found.st_size)} {os.path.islink(path)}"
        if kind == "output" and found.st_size > _MOST_OUTPUT_BYTES:
            return f"{found.st_size} {found.st_mtime_ns}"
        content = self._digest(path, found) if stat.S_ISREG(found.st_mode) else "special"
        return f"{found.st_mode:o} {content}"

    def _digest(self, path: str, found: os.stat_result) -> str:
        stamp = f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
        if (known := self.digests.get(path)) and known[0] == stamp:
            return known[1]
        is_settled = time.time_ns() - max(found.st_ctime_ns, found.st_mtime_ns) > _SETTLED_NS
        with open(path, "rb", buffering=0) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        if is_settled:
            self.digests[path] = stamp, digest
        return digest


def _listing(path: str) -> str:
    with os.scandir(path) as entries:
        names = sorted(
            (each.name, each.is_symlink(), each.is_dir(follow_symlinks=False))
            for each in entries
            if each.name not in NOT_LISTED
        )
    return hashlib.sha256(ascii(names).encode()).hexdigest()[:32]


def _place(path: str) -> str:
    """The same for a file that may be overwritten as for no file."""
    link = os.readlink(path) if os.path.islink(path) else ""
    if os.path.isdir(path):
        return f"taken by a folder {bool(os.listdir(path))} {link}"
    is_free = not os.path.exists(path) or (os.path.isfile(path) and os.access(path, os.W_OK))
    return f"{is_free} {link}"

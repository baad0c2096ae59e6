"""Opening files, and following names from one into another.

HDF5 would also look in the current folder and along the HDF5_*_PREFIX variables, where the baseline
finds the result's files. So it never follows a name by itself.
"""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import h5py  # type: ignore[import-untyped]

from symtest import SymtestError
from symtest_documents import display

LOCKING = (
    (False, None, True) if h5py.version.hdf5_version_tuple >= (1, 14, 6) else (None, False, True)
)
"""The ways to open a file, best first: one that this process has open must be opened alike. No lock
is best, but an older HDF5 always locks the sources of a virtual dataset."""
_MAX_LINKS = 16  # HDF5's own limit for one path.

FileId = tuple[int, int]


class CannotJudge(Exception):
    """Trouble with one object, which is no difference. The walk adds the object's path."""


class Link(NamedTuple):
    target: bytes
    file: bytes = b""
    """Empty for a soft link."""

    def __str__(self) -> str:
        return f"link to {text(b':'.join(filter(None, (self.file, self.target))))}"


def text(name: str | bytes) -> str:
    return name.decode(errors="backslashreplace") if isinstance(name, bytes) else name


def open_file(path: Path) -> Any:
    causes = []
    for locking in LOCKING:
        try:
            return h5py.File(path.absolute(), "r", locking=locking)
        except OSError as error:
            causes.append(str(error))
    raise SymtestError(f"{display(path)} cannot be read as HDF5: {causes[0]}")


def path_of(node: Any) -> Path:
    return Path(os.fsdecode(h5py.h5f.get_name(node.id)))


def file_id(path: Path) -> FileId:
    status = path.stat()
    return status.st_dev, status.st_ino


def member(group: Any, name: str | bytes) -> Any:
    """An object, a Link that has not been followed, or None."""
    raw = name.encode(errors="surrogateescape") if isinstance(name, str) else name
    if not group.id.links.exists(raw):
        return None
    if group.id.links.get_info(raw).type == h5py.h5l.TYPE_HARD:
        return group[raw]
    value = group.id.links.get_val(raw)
    return Link(value[1], value[0]) if isinstance(value, tuple) else Link(value)


def _places(name: str, holder: Path) -> Iterator[Path]:
    """Where a file that `holder` names may be, best first."""
    wanted = Path(name)
    if wanted.is_absolute():
        yield wanted
        wanted = Path(wanted.name)
    for folder in (holder.parent, holder.resolve().parent):
        yield folder / wanted
        # A program that writes out/all.h5 from the folder above may call its neighbour out/part.h5.
        if folder.match(f"*/{wanted.parent}"):
            yield folder / wanted.name


class Finder(contextlib.ExitStack):
    """Finds the other files of one side, and closes those that it has opened."""

    def __init__(self, avoid: Collection[FileId] = ()) -> None:
        """`avoid` holds the other side's files, which are taken only if there is no other."""
        super().__init__()
        self.found: set[FileId] = set()
        self._avoid = avoid

    def find(self, name: str, holder: Path) -> Path | None:
        present = [place for place in _places(name, holder) if place.is_file()]
        if not present:
            return None
        best = min(present, key=lambda place: file_id(place) in self._avoid)
        self.found.add(file_id(best))
        return best

    def require(self, name: str, holder: Path) -> Path:
        if found := self.find(name, holder):
            return found
        absent = next(_places(name, holder))
        raise CannotJudge(
            f"{display(holder)} keeps its data in {display(absent)}, which does not exist;"
            " a baseline is only the one file, so copy its sources too"
        )

    def follow(self, group: Any, link: Link, followed: Iterator[int] | None = None) -> Any:
        """The object that a link in `group` leads to; None if a soft link dangles."""
        followed = followed or itertools.count()
        if next(followed) > _MAX_LINKS:
            raise CannotJudge(f"{display(path_of(group))} has a loop of links at the {link}")
        node = group
        if link.file:
            path = self.require(os.fsdecode(link.file), path_of(group))
            node = self.enter_context(open_file(path))["/"]
        elif link.target.startswith(b"/"):
            node = group["/"]
        for name in link.target.split(b"/"):
            if name not in (b"", b"."):
                found = member(node, name) if isinstance(node, h5py.Group) else None
                node = self.follow(node, found, followed) if isinstance(found, Link) else found
        if node is None and link.file:
            raise CannotJudge(f"{display(path)} has no {text(link.target)!r}")
        return node

    def get(self, file: Any, path: str) -> Any:
        """The object at a path, or None."""
        return self.follow(file, Link(b"/" + path.encode(errors="surrogateescape")))

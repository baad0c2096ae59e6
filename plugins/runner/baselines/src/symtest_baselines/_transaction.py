"""Changing several files, so that trouble with one leaves them all as they were."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from symtest import SymtestError, remove
from symtest_documents import display, locked, replacing

from ._proposing import copy_entry, digest


class Change(NamedTuple):
    path: Path
    content: Path | bytes | None
    before: str | None
    after: str | None
    receipt: bytes = b""
    is_partial: bool = False
    """Other tests may change other parts of the same file."""


def edited(path: Path) -> SymtestError:
    return SymtestError(f"{display(path)} has changed since it was compared, so it is left alone")


class Transaction:
    """Each file is replaced atomically, and what it held is kept until this is closed."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._inverses: list[tuple[Change, int | None]] = []
        """What undoes each step so far, and the mode that its file had."""

    def make(self, changes: Sequence[Change]) -> None:
        links = {each.path for each in changes if each.path.is_symlink()}
        for change in changes:
            # What seems to be below a link that will go belongs to another folder.
            if links.isdisjoint(change.path.parents):
                _is_due(change)
        # Removals go first and from the inside out, which clears the way for the rest.
        removals = [each for each in changes if each.content is None]
        writes = [each for each in changes if each.content is not None]
        try:
            for change in sorted(removals, key=lambda each: each.path, reverse=True):
                if links.isdisjoint(change.path.parents):
                    self._step(change)
            for change in sorted(writes, key=lambda each: each.path):
                self._make_folders(change.path.parent)
                self._step(change)
        except BaseException:
            self.undo()
            raise

    def undo(self) -> None:
        """A file that someone has changed since is left to them."""
        while self._inverses:
            inverse, mode = self._inverses.pop()
            if digest(inverse.path, follow=False) == inverse.before:
                _write(inverse)
                if mode is not None:
                    inverse.path.chmod(mode)

    def close(self) -> None:
        if self._folder:
            remove(self._folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _make_folders(self, folder: Path) -> None:
        for path in (*reversed(folder.parents), folder):
            if not os.path.lexists(path):
                path.mkdir(exist_ok=True)
                self._inverses.append((Change(path, None, "folder", None), None))

    def _step(self, change: Change) -> None:
        path = change.path
        if change.content is None and not os.path.lexists(path):
            return
        with locked(path.parent):
            if _is_due(change):
                self._folder = self._folder or Path(tempfile.mkdtemp(prefix="symtest-undo-"))
                old = copy_entry(path, self._folder / str(len(self._inverses)))
                mode = path.stat().st_mode if old and not path.is_symlink() else None
                self._inverses.append((Change(path, old, change.after, change.before), mode))
                _write(change)


def _is_due(change: Change) -> bool:
    """False if it has been made already."""
    now = digest(change.path, follow=False)
    if now not in (change.before, change.after):
        raise edited(change.path)
    return now != change.after


def _write(change: Change) -> None:
    path, content = change.path, change.content
    if change.before == "folder":
        path.rmdir()
    if content is None or (
        isinstance(content, Path) and (content.is_symlink() or content.is_dir())
    ):
        path.unlink(missing_ok=True)
        if isinstance(content, Path):
            path.symlink_to(os.readlink(content)) if content.is_symlink() else path.mkdir()
        return
    with replacing(path) as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            with open(content, "rb") as source:
                shutil.copyfileobj(source, file)

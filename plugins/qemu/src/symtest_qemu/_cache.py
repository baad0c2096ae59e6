"""The cache of templates, which overlapping runs share. All of it can be made again.

A run holds a shared lock on each template folder that it uses, and only unlocked ones are removed.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from symtest import Session, remove
from symtest_documents import cache_folder, save

_SETTLED_SECONDS = 2


def home() -> Path:
    return cache_folder() / "vm"


def key_of(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]


def content_of(path: Path) -> object:
    """Identifies a file or tree by content. Digests of big files are kept until they change."""
    if path.is_dir():
        return {
            each.name: os.readlink(each)
            if each.is_symlink() and not each.is_file()
            else content_of(each)
            for each in path.iterdir()
        }
    if not path.is_file():
        return None
    stat = path.stat()
    stamp = f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} "
    note = home() / "digests" / key_of(str(path))
    if note.exists() and (known := note.read_text(encoding="utf-8")).startswith(stamp):
        return known.removeprefix(stamp), stat.st_mode
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    # A file that was just written could change again within the same tick of the clock.
    if stat.st_size > 2**20 and time.time() - stat.st_ctime > _SETTLED_SECONDS:
        save(note, (stamp + digest).encode())
    return digest, stat.st_mode


@contextlib.contextmanager
def holding(folder: Path, session: Session, *, alone: bool) -> Iterator[None]:
    """Lock a folder, which is made if need be. The wait ends if the run is cancelled."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        with _attempt(folder, fcntl.LOCK_EX if alone else fcntl.LOCK_SH) as held:
            if held:
                os.utime(folder)
                yield
                return
        session.sleep(0.05)


def prune(keep: int) -> int:
    """Remove all templates but the latest used, and say how many more stay for being in use."""
    in_use = 0
    with contextlib.suppress(FileNotFoundError):
        templates = sorted((home() / "templates").iterdir(), key=os.path.getmtime, reverse=True)
        for folder in templates[keep:]:
            with _attempt(folder, fcntl.LOCK_EX) as held:
                if held:
                    remove(folder)
                in_use += not held
    return in_use


@contextlib.contextmanager
def _attempt(folder: Path, mode: int) -> Iterator[bool]:
    with contextlib.ExitStack() as opened:
        try:
            opened.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
            held = os.path.samestat(os.fstat(descriptor), folder.stat())
        except (BlockingIOError, FileNotFoundError):
            held = False
        yield held

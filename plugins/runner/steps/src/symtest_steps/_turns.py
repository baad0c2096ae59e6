"""Keeping another run away from the files that a test writes."""

import contextlib
import fcntl
import hashlib
import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from symtest import Context, SymtestError
from symtest_documents import cache_folder, display

_POLL_SECONDS = 0.05
_LEAST_PATIENCE = 600
_MOST_FILES = 16
"""Each lock keeps a file open. Two runs of one test meet in its first files as well as in all."""


def hold(paths: Sequence[str], context: Context) -> None:
    """Until the test ends."""
    # Where no lock can be made, as with a read-only home, a test runs without.
    with contextlib.suppress(OSError):
        if (own := context.case.folder) and own in paths:
            _wait_for(own, partial(_take_folder, os.path.dirname(own), context), context)
        if others := sorted({*paths} - {own or ""})[:_MOST_FILES]:
            (folder := cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
            for path, mode in sorted(_modes(others, context).items()):
                lock = folder / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
                _wait_for(path, partial(_take, lock, mode, context), context)


def _wait_for(path: str, take: Callable[[], bool], context: Context) -> None:
    """For as long as one of the test's own commands may take."""
    begun = time.monotonic()
    while not take():
        patience = max([_LEAST_PATIENCE, *(call.timeout or 0 for call in context.case.calls())])
        if time.monotonic() > begun + patience:
            raise SymtestError(f"another run has used {display(path)} for {patience:g} s")
        context.session.sleep(_POLL_SECONDS)


def _take_folder(parent: str, context: Context) -> bool:
    """A working folder that is made afresh is locked through its parent, which stays."""
    with contextlib.ExitStack() as held:
        held.callback(os.close, descriptor := os.open(parent, os.O_RDONLY))
        if is_taken := _lock(descriptor, fcntl.LOCK_EX):
            context.defer(held.pop_all().close)
        return is_taken


def _lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _modes(paths: Iterable[str], context: Context) -> dict[str, int]:
    """Another test may judge a whole folder, so those above a file are locked too, but shared."""
    written = {*map(os.path.realpath, paths)}
    modes: dict[str, int] = {}
    home = os.path.realpath(context.folder)
    for path in written:
        while (path := os.path.dirname(path)).startswith(f"{home}{os.sep}"):
            modes[path] = fcntl.LOCK_SH
    return modes | dict.fromkeys(written, fcntl.LOCK_EX)


def _take(lock: Path, mode: int, context: Context) -> bool:
    with contextlib.ExitStack() as held:
        file = held.enter_context(open(lock, "a+b", buffering=0))
        if not _lock(file.fileno(), mode):
            return _is_held_by_an_ancestor(file)
        # Its last holder removes it, which may have happened since it was opened.
        if not os.fstat(file.fileno()).st_nlink:
            return False
        file.write(b"%d\n" % os.getpid())
        held.callback(_remove_if_alone, lock, file.fileno())
        context.defer(held.pop_all().close)
        return True


def _is_held_by_an_ancestor(file: BinaryIO) -> bool:
    """A run that a test has started works for that test, which would wait for it in turn."""
    import psutil

    file.seek(0)
    holders = file.read().split()
    return any(b"%d" % parent.pid in holders for parent in psutil.Process().parents())


def _remove_if_alone(lock: Path, descriptor: int) -> None:
    with contextlib.suppress(OSError):
        if _lock(descriptor, fcntl.LOCK_EX) and os.fstat(descriptor).st_nlink:
            lock.unlink()

"""Keeping another run away from the files that a test writes."""

import contextlib
import fcntl
import hashlib
import os
import time
from collections.abc import Iterable
from pathlib import Path

from symtest import Context, SymtestError
from symtest_documents import cache_folder, display

_POLL_SECONDS = 0.05
_LEAST_PATIENCE = 600


def hold(paths: Iterable[str], context: Context) -> None:
    """Until the test ends. It waits for as long as one of its own commands may take."""
    patience = max([_LEAST_PATIENCE, *(call.timeout or 0 for call in context.case.calls())])
    deadline = time.monotonic() + patience
    # Where no lock can be made, as with a read-only home, a test runs without.
    with contextlib.suppress(OSError):
        (folder := cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
        for path, mode in sorted(_modes(paths, context).items()):
            lock = folder / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
            while not _take(lock, mode, context):
                if time.monotonic() > deadline:
                    raise SymtestError(f"another run has used {display(path)} for {patience:g} s")
                context.session.sleep(_POLL_SECONDS)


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
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        # Its last holder removes it, which may have happened since it was opened.
        if not os.fstat(file.fileno()).st_nlink:
            return False
        held.callback(_remove_if_alone, lock, file.fileno())
        context.defer(held.pop_all().close)
        return True


def _remove_if_alone(lock: Path, descriptor: int) -> None:
    with contextlib.suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(descriptor).st_nlink:
            lock.unlink()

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
        for path in sorted({*map(os.path.realpath, paths)}):
            lock = folder / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
            while not _take(lock, context):
                if time.monotonic() > deadline:
                    raise SymtestError(f"another run has used {display(path)} for {patience:g} s")
                context.session.sleep(_POLL_SECONDS)


def _take(lock: Path, context: Context) -> bool:
    with contextlib.ExitStack() as held:
        file = held.enter_context(open(lock, "ab", buffering=0))
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        # Its last holder removes it, which may have happened since it was opened.
        if not os.fstat(file.fileno()).st_nlink:
            return False
        held.callback(lock.unlink, missing_ok=True)
        context.defer(held.pop_all().close)
        return True

"""Keeping another run away from the files that a test writes."""

import contextlib
import hashlib
import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from symtest import Context, SymtestError
from symtest_documents import cache_folder, display
from symtest_system import files

from ._paths import identity

_POLL_SECONDS = 0.05
_LEAST_PATIENCE = 600
_MOST_FILES = 16
"""Each lock keeps a file open. Two runs of one test meet in its first files as well as in all."""


def hold(paths: Sequence[str], context: Context) -> None:
    """Locks these paths against other runs until the test ends."""
    # Where no lock can be made, as with a read-only home, a test runs without.
    with contextlib.suppress(OSError):
        if (own := context.case.folder) and own in paths:
            _wait_for(own, partial(_take_folder, os.path.dirname(own), context), context)
        if others := sorted({*paths} - {own or ""})[:_MOST_FILES]:
            (folder := cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
            for path, shared in sorted(_sharing(others, context).items()):
                lock = folder / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
                _wait_for(path, partial(_take, lock, shared, context), context)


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
        lock = held.enter_context(contextlib.closing(files.Lock.on_folder(parent)))
        if is_taken := lock.take():
            context.defer(held.pop_all().close)
        return is_taken


def _sharing(paths: Iterable[str], context: Context) -> dict[str, bool]:
    """Another test may judge a whole folder, so those above a file are locked too, but shared."""
    written = {*map(identity, paths)}
    above: dict[str, bool] = {}
    home = identity(context.folder)
    for path in written:
        while (path := os.path.dirname(path)).startswith(f"{home}{os.sep}"):
            above[path] = True
    return above | dict.fromkeys(written, False)


def _take(path: Path, shared: bool, context: Context) -> bool:
    with contextlib.ExitStack() as held:
        lock = held.enter_context(contextlib.closing(files.Lock.on_file(path)))
        if not lock.take(shared=shared):
            return _is_held_by_an_ancestor(path)
        os.write(lock.descriptor, b"%d\n" % os.getpid())
        context.defer(held.pop_all().close)
        return True


def _is_held_by_an_ancestor(path: Path) -> bool:
    """A run that a test has started works for that test, which would wait for it in turn."""
    import psutil

    try:
        holders = path.read_bytes().split()
    except OSError:
        return False  # Its last holder has removed it.
    return any(b"%d" % parent.pid in holders for parent in psutil.Process().parents())

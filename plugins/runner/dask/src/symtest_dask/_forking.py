"""The process that a local cluster's workers are forked from.

Importing Dask takes a second. This process does that for all workers, while the runner does too.
"""

import contextlib
import os
import sys
from collections.abc import Iterator

from symtest import Session

_SAFE_PATH = "PYTHONSAFEPATH"


def start_method(session: Session) -> str:
    """How `multiprocessing` should start a worker. The first call starts the fork server."""
    return session.shared(__name__, _start)


@contextlib.contextmanager
def safe_path() -> Iterator[None]:
    """A Python that starts within this takes no `yaml.py` of the current folder for the library.

    `multiprocessing` has no way to pass it `-P`. Commands get the session's environment, not this.
    """
    earlier = os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ[_SAFE_PATH]
        else:
            os.environ[_SAFE_PATH] = earlier


def _start() -> str:
    if sys.platform == "linux":
        from multiprocessing import forkserver

        # A long TMPDIR leaves no room for its socket's name.
        with contextlib.suppress(OSError), safe_path():
            forkserver.set_forkserver_preload([f"{__package__}._preload"])
            forkserver.ensure_running()
            return "forkserver"
    return "spawn"

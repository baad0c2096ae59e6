"""The process that a local cluster's workers are forked from.

Importing Dask takes a second. This process does that for all workers, while the runner does too.
"""

import contextlib
import sys

from symtest import Session


def start_method(session: Session) -> str:
    """How `multiprocessing` should start a worker. The first call starts the fork server."""
    return session.shared(__name__, _start)


def _start() -> str:
    if sys.platform == "linux":
        from multiprocessing import forkserver

        with contextlib.suppress(OSError):  # A long TMPDIR leaves no room for its socket's name.
            forkserver.set_forkserver_preload([f"{__package__}._preload"])
            forkserver.ensure_running()
            return "forkserver"
    return "spawn"

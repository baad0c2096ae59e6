"""The last resort, for when a keeper is stuck or its guardian was harmed too."""

import contextlib
import os
import time

import psutil


def kill_followers(leader: int, other_session: int, limit: float) -> None:
    """Kill the other members of a leader's session, and all descendants of it or of them.

    The leader must be a child that is not reaped yet, so that its id can mean nobody else.
    All of `other_session` go too, unless it is 0.
    """
    while time.monotonic() < limit:
        reached = False
        for process in _followers(leader, {leader, other_session} - {0}):
            with contextlib.suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    process.kill()
                    reached = True
        if not reached:
            return


def _followers(leader: int, sessions: set[int]) -> list[psutil.Process]:
    found: list[psutil.Process] = []
    outsiders: dict[int, list[psutil.Process]] = {}  # By their parents' ids.
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if pid and os.getsid(pid) in sessions:
                found.append(process)
            else:
                outsiders.setdefault(process.ppid(), []).append(process)
    for process in found:  # The list grows, down to the last descendant.
        found += outsiders.pop(process.pid, [])
    return [process for process in found if process.pid != leader]

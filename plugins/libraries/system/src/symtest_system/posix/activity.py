"""Whether anything below the keeper is at work. It imports this module only when it is asked."""

import os
import sys

_RUNNING_OR_ON_DISK = (b"R", b"D")
_FOR_TIME_OR_A_CHILD = (b"nanosleep", b"do_wait", b"sigsuspend")
"""Parts of the names of the kernel's functions in which a thread waits for those."""


def survey() -> tuple[bool, bool]:
    """Whether the descendants are busy, and whether they are asleep. Only Linux tells.

    Busy: one runs, or waits for a processor or a disk. Asleep: all wait for time or for a child.
    """
    if sys.platform != "linux":
        return False, False
    try:
        family = _children(f"/proc/self/task/{os.getpid()}")
    except OSError:
        return False, False  # This kernel does not list children.
    asleep = bool(family)
    for pid in family:  # The list grows, down to the last descendant.
        try:
            for thread in os.listdir(f"/proc/{pid}/task"):
                folder = f"/proc/{pid}/task/{thread}"
                place = _waits_in(folder)
                state = _read(f"{folder}/stat").rpartition(b") ")[2][:1]
                if state in _RUNNING_OR_ON_DISK or place != _waits_in(folder):
                    return True, False
                if state != b"Z" and not any(name in place for name in _FOR_TIME_OR_A_CHILD):
                    asleep = False
                family += _children(folder)
        except PermissionError:
            asleep = False
        except OSError:
            return True, False  # It ended just now, which may have woken another.
    return False, asleep


def _waits_in(thread: str) -> bytes:
    try:
        return _read(f"{thread}/wchan")
    except (FileNotFoundError, PermissionError):
        return b""  # Not every kernel tells.


def _children(thread: str) -> list[int]:
    return [*map(int, _read(f"{thread}/children").split())]


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()

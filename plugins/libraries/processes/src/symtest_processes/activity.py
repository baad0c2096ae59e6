"""Whether anything below the keeper is at work. It imports this module only when it is asked."""

import os
import sys

_RUNNING_OR_ON_DISK = (b"R", b"D")


def is_busy() -> bool:
    """Whether a descendant runs, or waits for a processor or a disk. Only Linux tells."""
    if sys.platform != "linux":
        return False
    try:
        family = _children(f"/proc/self/task/{os.getpid()}")
    except OSError:
        return False  # This kernel does not list children.
    for pid in family:  # The list grows, down to the last descendant.
        try:
            for thread in os.listdir(f"/proc/{pid}/task"):
                state = _read(f"/proc/{pid}/task/{thread}/stat").rpartition(b") ")[2][:1]
                if state in _RUNNING_OR_ON_DISK:
                    return True
                family += _children(f"/proc/{pid}/task/{thread}")
        except PermissionError:
            continue
        except OSError:
            return True  # It ended just now, which may have woken another.
    return False


def _children(thread: str) -> list[int]:
    return [*map(int, _read(f"{thread}/children").split())]


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()

"""The empty folders that a hermetic test is given.

Removing one waits for the disk, and most are never touched. Those go to a later test under a new
name.
"""

import contextlib
import os
from collections import deque
from functools import partial
from pathlib import Path

from symtest import Context, remove
from symtest_processes import has_left_processes


def fresh_folder(mode: int, context: Context) -> str:
    """It is the test's until that ends."""
    spare: deque[str] = context.session.shared(__name__, deque)
    path = str(context.session.new_path())
    try:
        os.rename(spare.pop(), path)
    except (IndexError, OSError):
        os.mkdir(path)
    else:
        if os.listdir(path):  # A shared service may have written to its old name.
            remove(Path(path))
            os.mkdir(path)
    os.chmod(path, mode)
    context.defer(partial(_give_back, path, os.stat(path).st_ctime_ns, spare, context))
    return path


def _give_back(path: str, changed: int, spare: deque[str], context: Context) -> None:
    with contextlib.suppress(OSError):
        is_untouched = os.lstat(path).st_ctime_ns == changed and not os.listdir(path)
        if is_untouched and not os.path.islink(path) and not has_left_processes(context):
            spare.append(path)
            return
    remove(Path(path))

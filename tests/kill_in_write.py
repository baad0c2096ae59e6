"""Runs symtest, and kills it with SIGKILL in the middle of writing a file.

usage: python -B kill_in_write.py FOLDER SIZE ARGUMENTS...

Once symtest opens a file in FOLDER for writing, files may grow to SIZE bytes and no further. The
system writes that much and sends SIGXFSZ, whose handler kills the process before the write returns.
"""

import ctypes
import os
import resource
import signal
import sys
from pathlib import Path

import symtest

folder, size, arguments = Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:]


def limit_files_on_open(event, details):
    if event != "open":
        return
    path, _, flags = details
    if isinstance(path, int) or not flags & (os.O_WRONLY | os.O_RDWR):
        return
    if Path(os.fsdecode(path)).resolve().parent == folder:
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


# A handler from Python's `signal` module would run later, when the writer may have cleaned up.
@ctypes.CFUNCTYPE(None, ctypes.c_int)
def kill(_number):
    os.kill(os.getpid(), signal.SIGKILL)


ctypes.CDLL(None).signal(signal.SIGXFSZ, kill)
sys.addaudithook(limit_files_on_open)
sys.exit(symtest.main(arguments))

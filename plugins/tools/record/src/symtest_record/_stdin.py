"""Passing our own stdin on to the command, and keeping a copy.

It is handed over as the command takes it and never read ahead to its end, which may not come.
"""

from __future__ import annotations

import contextlib
import errno
import os
import select
import sys
from collections.abc import Sequence
from io import FileIO
from pathlib import Path
from typing import BinaryIO

from symtest import Context, Output, SymtestError
from symtest_processes import Launch, Process, run

MAX_BYTES = 256 * 2**20
_CHUNK = 2**16
_POLL_SECONDS = 0.05


def run_with_stdin(argv: Sequence[str], context: Context) -> tuple[Output, Path | None]:
    """Also returns a file with the command's input, if it read any. A terminal gives it none."""
    if (source := _piped_stdin()) is None:
        return run(context, Launch(argv), None), None
    pipe, copy = context.new_path(), context.new_path()
    os.mkfifo(pipe)
    # Our own reading end keeps writes from failing, and shows what the command left unread.
    with _open(pipe, "r") as unread, _open(pipe, "w") as feed, open(copy, "wb") as kept:
        relay = _Relay(source, pipe, feed, kept)
        output = run(context, Launch(argv, stdin=pipe), None, converse=relay.follow)
        has_read = len(unread.readall() or b"") < relay.sent
    return output, copy if has_read else None


def _piped_stdin() -> int | None:
    # A program that embeds symtest may have no stdin, or one that is no file.
    with contextlib.suppress(OSError, ValueError):
        if sys.stdin and not sys.stdin.isatty():
            return sys.stdin.fileno()
    return None


def _open(pipe: Path, mode: str) -> FileIO:
    return FileIO(pipe, mode, opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK))


class _Relay:
    def __init__(self, source: int, pipe: Path, feed: FileIO, kept: BinaryIO) -> None:
        self.sent = 0
        self._source = source
        self._pipe = pipe
        self._feed = feed
        self._kept = kept
        self._waiting = b""

    def follow(self, command: Process) -> None:
        while not self._feed.closed and not command.wait(0):
            if self._waiting:
                self._send()
            else:
                self._take()
        while not command.wait(_POLL_SECONDS):
            # A command that opens /dev/stdin waits there until the pipe has a writer again.
            _open(self._pipe, "w").close()

    def _take(self) -> None:
        if not select.select([self._source], [], [], _POLL_SECONDS)[0]:
            return
        try:
            self._waiting = os.read(self._source, _CHUNK)
        except OSError as error:
            if error.errno != errno.EBADF:  # nohup leaves a stdin that cannot be read.
                raise SymtestError(f"cannot read stdin: {error.strerror}") from None
        if not self._waiting:
            self._feed.close()
        self._kept.write(self._waiting)
        if self._kept.tell() > MAX_BYTES:
            raise SymtestError(f"stdin is over {MAX_BYTES >> 20} MiB, the most that a test keeps")

    def _send(self) -> None:
        if select.select([], [self._feed], [], _POLL_SECONDS)[1]:
            count = self._feed.write(self._waiting) or 0
            self._waiting = self._waiting[count:]
            self.sent += count

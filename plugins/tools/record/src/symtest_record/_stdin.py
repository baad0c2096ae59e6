"""Passing our own stdin on to the command, and keeping a copy.

It is handed over as the command takes it and never read ahead to its end, which may not come.
"""

from __future__ import annotations

import contextlib
import errno
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from symtest import Context, Output, SymtestError
from symtest_processes import Launch, Process, run
from symtest_system.pipes import Feed, is_readable

MAX_BYTES = 256 * 2**20
_CHUNK = 2**16
_POLL_SECONDS = 0.05


def run_with_stdin(argv: Sequence[str], context: Context) -> tuple[Output, Path | None]:
    """Also returns a file with the command's input, if it read any. A terminal gives it none."""
    if (source := _piped_stdin()) is None:
        return run(context, Launch(argv), None), None
    copy = context.new_path()
    with contextlib.closing(Feed(context.new_path())) as feed, open(copy, "wb") as kept:
        relay = _Relay(source, feed, kept)
        output = run(context, Launch(argv, stdin=feed.path), None, converse=relay.follow)
        return output, copy if feed.was_read() else None


def _piped_stdin() -> int | None:
    # A program that embeds symtest may have no stdin, or one that is no file.
    with contextlib.suppress(OSError, ValueError):
        if sys.stdin and not sys.stdin.isatty():
            return sys.stdin.fileno()
    return None


class _Relay:
    def __init__(self, source: int, feed: Feed, kept: BinaryIO) -> None:
        self._source = source
        self._feed = feed
        self._kept = kept
        self._waiting = b""
        self._has_ended = False

    def follow(self, command: Process) -> None:
        while not self._has_ended and not command.wait(0):
            if self._waiting:
                self._waiting = self._waiting[self._feed.write(self._waiting, _POLL_SECONDS) :]
            elif is_readable(self._source, _POLL_SECONDS):
                self._take()
        self._feed.finish()
        while not command.wait(_POLL_SECONDS):
            self._feed.finish()

    def _take(self) -> None:
        try:
            self._waiting = os.read(self._source, _CHUNK)
        except OSError as error:
            if error.errno != errno.EBADF:  # nohup leaves a stdin that cannot be read.
                raise SymtestError(f"cannot read stdin: {error.strerror}") from None
        self._has_ended = not self._waiting
        self._kept.write(self._waiting)
        if self._kept.tell() > MAX_BYTES:
            raise SymtestError(f"stdin is over {MAX_BYTES >> 20} MiB, the most that a test keeps")

"""Transcripts, in the order that existing references hold.

bfan takes one line from each stream every 0.1 s and sends one line of input every 0.2 s. That order
is reproduced without the waiting: each line is stamped with the time that bfan would have taken it.
"""

from __future__ import annotations

import bisect
import heapq
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from symtest import Context

from ._commands import Command

MARK = "[bfan]>"
_TICK = 100_000
"""In microseconds, so that stamps which should tie do."""


def path_of(step: str, context: Context) -> Path:
    """It starts anew on its first use in a run."""
    begun: set[str] = context.state(__name__, set)
    path = context.folder / f"transcript.{step}"
    if step not in begun:
        begun.add(step)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")
    return path


def append(path: Path, lines: Iterable[str], context: Context) -> None:
    echo = context.session.option("stdout")
    stream = (
        sys.stderr if context.session.option("output_format") in ("json", "html") else sys.stdout
    )
    with open(path, "a", encoding="utf-8", errors="surrogateescape") as file:
        for line in lines:
            file.write(f"{line}\n")
            if echo:
                stream.write(f"{line}\n")
    if echo:
        stream.flush()


def heading(line: str, command: Command, context: Context) -> Iterator[str]:
    for text in (
        *(f"export {name}={value}" for name, value in command.environment.items()),
        f"hostname = {os.uname().nodename}",
        f"homeDir = {Path.home()}",
        f"Run command: '{line}' at: '{context.folder}'",
        f"command evaluates to: '{' '.join(command.argv)}' ",
    ):
        yield from (f"{MARK} {part}" for part in text.splitlines())


def input_time(index: int) -> float:
    return (1 + 2 * index) * _TICK / 1e6


def decoded(line: bytes) -> str:
    return line.decode(errors="surrogateescape").rstrip()


class Arrivals:
    """When each part of a command's two streams came."""

    def __init__(self) -> None:
        self._ends: tuple[list[int], list[int]] = [0], [0]
        self._times: tuple[list[float], list[float]] = [0], [0]

    def note(self, stream: int, data: bytes, arrival: float) -> None:
        self._times[stream].append(arrival)
        self._ends[stream].append(self._ends[stream][-1] + len(data))

    def merged(
        self, paths: tuple[Path, Path], inputs: list[str], start: float, end: float
    ) -> Iterator[str]:
        sent = (
            (round(input_time(index) * 1e6), 2, f">> {line}") for index, line in enumerate(inputs)
        )
        streams = (self._stamped(stream, path, start, end) for stream, path in enumerate(paths))
        return (line for _, _, line in heapq.merge(*streams, sent))

    def _stamped(
        self, stream: int, path: Path, start: float, end: float
    ) -> Iterator[tuple[int, int, str]]:
        ends = self._ends[stream][:]
        stamp = offset = 0
        # Latin-1 keeps characters and bytes in step.
        with open(path if ends[-1] else os.devnull, encoding="latin-1", newline="") as file:
            for line in file:
                if (offset := offset + len(line)) > ends[-1]:
                    return  # From a process that the command left behind.
                whole = line.endswith(("\n", "\r"))
                arrival = self._times[stream][bisect.bisect_left(ends, offset)] if whole else end
                stamp = max(round((arrival - start) * 1e6), stamp + _TICK)
                yield stamp, stream, decoded(line.encode("latin-1"))

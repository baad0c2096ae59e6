"""Transcripts, in the order that existing references hold.

bfan takes one line from each stream every 0.1 s and sends one line of input every 0.2 s. That order
is reproduced without the waiting: each line is stamped with the time that bfan would have taken it.
"""

import bisect
import heapq
import os
import platform
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from symtest import Context, Output
from symtest_flags import Flags, Settings
from symtest_masking import Secrets
from symtest_secrets import scrub_at_the_end
from symtest_steps import Dialogue, Invocation
from symtest_system import files

MARK = "[bfan]>"
_TICK = 100_000
"""In microseconds, so that stamps which should tie do."""


def path_of(step: str, context: Context) -> Path:
    """It starts anew on its first use in a run. Checks read the real output in it."""
    begun: set[str] = context.state(__name__, set)
    if files.fault_of_name(name := f"transcript.{step}"):
        name = "transcript." + "".join(c if c.isalnum() else f"%{ord(c):02X}" for c in step)
    path = context.folder / name
    if step not in begun:
        begun.add(step)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")
        scrub_at_the_end(path, context)
    return path


def append(path: Path, lines: Iterable[str], context: Context) -> None:
    echo = context.session.option("stdout")
    stream = sys.stderr if echo and Flags.of(context.session).stdout_is_taken else sys.stdout
    with open(path, "a", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        for line in lines:
            file.write(f"{line}\n")
            if echo:
                stream.write(Secrets.of(context.session).mask(f"{line}\n"))
    if echo:
        stream.flush()


def heading(invocation: Invocation, context: Context) -> Iterator[str]:
    """No check judges these lines, so they are masked at once."""
    secrets, environment = Secrets.of(context.session), invocation.launch.environment or {}
    secrets.learn(environment)  # It has the variables of the program's own `bfan.json` too.
    for text in (
        *(f"export {name}={value}" for name, value in environment.items()),
        f"hostname = {platform.node()}",
        f"homeDir = {Path.home()}",
        f"Run command: '{invocation.shown}' at: '{context.folder}'",
        f"command evaluates to: '{' '.join(invocation.launch.argv)}' ",
    ):
        yield from (f"{MARK} {part}" for part in secrets.mask(text).splitlines())


def decoded(line: bytes, *, exact: bool = False) -> str:
    """Without its line end, and unless it is to be `exact`, without white space before that."""
    text = line.decode(errors="surrogateescape")
    return text.removesuffix("\n").removesuffix("\r") if exact else text.rstrip()


def is_exact(context: Context) -> bool:
    return Settings.of(context.case).strict


class OfStep(NamedTuple):
    """The transcript that the shared step writes a command to."""

    step: str

    def open(self, invocation: Invocation, context: Context) -> "_Recording":
        path = path_of(self.step, context)
        append(path, heading(invocation, context), context)
        return _Recording(path, context)


class _Recording:
    """When each part of a command's two streams came."""

    def __init__(self, transcript: Path, context: Context) -> None:
        self._transcript = transcript
        self._context = context
        self._ends: tuple[list[int], list[int]] = [0], [0]
        self._times: tuple[list[float], list[float]] = [0], [0]

    def hear(self, stream: int, data: bytes, arrival: float) -> None:
        self._times[stream].append(arrival)
        self._ends[stream].append(self._ends[stream][-1] + len(data))

    def close(self, output: Output, typed: Dialogue | None, begun: float) -> None:
        end, sources = time.monotonic(), []
        for stream, path in enumerate((output.stdout, output.stderr)):
            sources.append(self._stamped(stream, path, begun, end))
        if typed:
            sources.append(
                (round(typed.due(index) * 1e6), 2, f">> {line}")
                for index, line in enumerate(typed.lines)
            )
        append(self._transcript, (line for _, _, line in heapq.merge(*sources)), self._context)

    def _stamped(
        self, stream: int, path: Path, start: float, end: float
    ) -> Iterator[tuple[int, int, str]]:
        ends = self._ends[stream][:]
        stamp = offset = 0
        exact = is_exact(self._context)
        # Latin-1 keeps characters and bytes in step.
        with open(path if ends[-1] else os.devnull, encoding="latin-1", newline="") as file:
            for line in file:
                if (offset := offset + len(line)) > ends[-1]:
                    return  # From a process that the command left behind.
                whole = line.endswith(("\n", "\r"))
                arrival = self._times[stream][bisect.bisect_left(ends, offset)] if whole else end
                stamp = max(round((arrival - start) * 1e6), stamp + _TICK)
                yield stamp, stream, decoded(line.encode("latin-1"), exact=exact)

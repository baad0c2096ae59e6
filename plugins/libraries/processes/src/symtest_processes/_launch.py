"""What to run, and where it is found."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import NOTHING, Failed, Status
from symtest_system import programs


class Launch(NamedTuple):
    """What to run. The folder and environment default to the test's."""

    argv: Sequence[str]
    folder: Path | None = None
    environment: Mapping[str, str] | None = None
    program: str | None = None
    """Its path, if not `argv[0]` as found on the environment's PATH."""
    stdin: Path | None = NOTHING
    """None leaves it open for `Process.write`."""
    one_stream: bool = False
    """stderr goes to stdout, in the order of writing."""
    terminal: tuple[int, int] | None = None
    """The columns and rows of a controlling terminal, in place of all three streams. It is for
    `start`: `Process.write` types on it, and what it shows is stdout."""
    piped: bool = False
    """The content of `stdin` comes through a pipe, in which a program cannot seek."""
    awaits_streams: bool = False
    """What its descendants print just after it has exited is its output too."""


def find_program(name: str, search_path: str | None, folder: Path) -> str | None:
    """Where a program is, as a shell in that folder with that PATH would find it."""
    return programs.find(name, search_path, folder)


def program_of(launch: Launch, environment: Mapping[str, str], folder: Path) -> str:
    """Raises Failed if the command cannot be started."""
    name = launch.argv[0]
    if launch.terminal and not programs.HAS_TERMINALS:
        raise cannot_start(name, "a terminal is not supported on Windows; `job` needs none")
    program = launch.program or find_program(name, programs.value_of("PATH", environment), folder)
    if program is None:
        raise cannot_start(name, "no such program on PATH")
    return program


def input_of(launch: Launch) -> str | bool | list[str] | tuple[int, ...]:
    """As a keeper is told of it."""
    if launch.terminal:
        return tuple(launch.terminal)
    if launch.stdin is None:
        return True
    return [str(launch.stdin)] if launch.piped else str(launch.stdin)


def cannot_start(name: str, cause: str) -> Failed:
    return Failed(f"cannot run {name!r}: {cause}", kind="execution_error", status=Status.ERROR)


def with_true_pwd(environment: Mapping[str, str], folder: Path) -> dict[str, str]:
    """A copy whose PWD, if it has one, names the folder. A name through a link is kept."""
    copy = dict(environment)
    if (given := copy.get("PWD")) is None or given == str(folder):
        return copy
    try:
        right = os.path.isabs(given) and os.path.samefile(given, folder)
    except (OSError, ValueError):
        right = False
    if not right:
        copy["PWD"] = os.path.realpath(folder) if ".." in folder.parts else os.path.abspath(folder)
    return copy

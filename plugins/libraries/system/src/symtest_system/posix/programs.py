"""Finding a program, what it gets, and how it ended."""

import os
import shlex
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path

SUFFIX = ""
SHELL = "/bin/sh"
"""The system's own."""
SHELL_IS_POSIX = True
CANNOT_RUN: tuple[int, ...] = (126, 127)
"""The exit codes of that shell when it cannot start a program."""
BUILTINS: tuple[str, ...] = ("echo", "cd", "pwd", "export", "source")
"""The commands of that shell which symtest-cli runs as if they were programs."""
HAS_TERMINALS = True
OUTPUT_ENCODING = "utf-8"
"""What symtest-cli takes programs to print."""
HOME_VARIABLES: tuple[str, ...] = ("HOME",)
TEMPORARY_VARIABLES: tuple[str, ...] = ("TMPDIR",)
SIGNALS = {name: int(each) for name, each in signal.Signals.__members__.items()}

_CRASHES = ("SIGSEGV", "SIGBUS", "SIGABRT", "SIGFPE", "SIGILL", "SIGKILL", "SIGTRAP", "SIGSYS")
_SHELLS_OFFSET = 128


def is_path(name: str) -> bool:
    """Whether a program's name says where it is, so that PATH is not searched."""
    return "/" in name


def at(path: str) -> str:
    """The file that is meant by a program's path."""
    return path


def is_executable(path: str | Path) -> bool:
    return os.access(path, os.X_OK) and os.path.isfile(path)


def find(name: str, search_path: str | None, folder: Path) -> str | None:
    """Where a program is, as a shell in that folder with that PATH would find it."""
    if "/" in name:
        return os.path.join(folder, name)
    if "\0" in name:
        return None
    for entry in (os.defpath if search_path is None else search_path).split(os.pathsep):
        # `shutil.which` would need every entry made absolute first, which takes longer than this.
        path = (
            f"{entry.rstrip('/')}/{name}"
            if entry.startswith("/")
            else os.path.join(folder, entry, name)
        )
        if os.access(path, os.X_OK) and not os.path.isdir(path):
            return path
    return None


def value_of(name: str, environment: Mapping[str, str]) -> str | None:
    return environment.get(name)


def without_repeats(environment: dict[str, str]) -> dict[str, str]:
    """Of two spellings of a variable, the first keeps its name and gets the later value."""
    return environment


def split(command: str) -> list[str]:
    """Its words. Raises ValueError if a quote is not closed."""
    return shlex.split(command)


def as_one_word(word: str) -> str:
    """A program's name, spelt so that `split` keeps it whole."""
    return shlex.quote(word)


def join(argv: Sequence[str]) -> str:
    """For reports."""
    return shlex.join(argv)


def in_shell(line: str) -> list[str]:
    """The arguments with which `SHELL` runs a line."""
    return ["sh", "-c", line]


def builtin_line(words: Sequence[str]) -> str:
    """The line that gives one of `BUILTINS` exactly these words."""
    return shlex.join(words)


def crash(exit_code: int) -> str | None:
    """The signal that a command died of. A shell reports its own child's crash as 128 + N."""
    number = -exit_code if exit_code < 0 else exit_code - _SHELLS_OFFSET
    if number not in signal.valid_signals():
        return None
    name = next((each.name for each in signal.Signals if each == number), f"signal {number}")
    return name if exit_code < 0 or name in _CRASHES else None


def has_died(exit_code: int) -> bool:
    """Whether the system ended the command, which did not choose this code."""
    return exit_code < 0

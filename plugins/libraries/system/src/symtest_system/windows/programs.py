"""Finding a program, what it gets, and how it ended."""

import codecs
import locale
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from ._lines import SHELL as SHELL
from ._lines import builtin_line as builtin_line
from ._lines import in_shell as in_shell
from ._lines import without_repeats as without_repeats

SUFFIX = ".exe"
SHELL_IS_POSIX = False
CANNOT_RUN: tuple[int, ...] = (126, 127, 9009)
BUILTINS: tuple[str, ...] = (
    *("cd", "cls", "copy", "del", "dir", "echo"),
    *("md", "move", "rd", "ren", "set", "type"),
)
HAS_TERMINALS = False
OUTPUT_ENCODING = codecs.lookup(locale.getpreferredencoding(False)).name
HOME_VARIABLES: tuple[str, ...] = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA")
TEMPORARY_VARIABLES: tuple[str, ...] = ("TMPDIR", "TEMP", "TMP")
SIGNALS = {"SIGINT": 2, "SIGKILL": 9, "SIGTERM": 15, "SIGBREAK": 21}
"""The first and the last are sent as Ctrl-Break. The others end the process."""
INTERRUPTED = 0xC000013A

_RUNNABLE = (".com", ".exe", ".bat", ".cmd")
"""PATHEXT may name others, which only a shell can open."""
_CRASHES = {
    0x80000003: "a breakpoint",
    0xC0000005: "an access violation",
    0xC000001D: "an illegal instruction",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
    0xC0000139: "a function missing from a DLL",
    INTERRUPTED: "Ctrl-C",
    0xC0000374: "a corrupt heap",
    0xC0000409: "a failed check or abort()",
    0xE0434352: "an uncaught .NET exception",
    0xE06D7363: "an exception that nothing caught",
}
_SYSTEM_ERRORS = range(0xC0000000, 0xD0000000)
_WORD = re.compile(
    r"""
    '(?P<single> [^']* )' (?!\S)     # 'a b'
    | (?!') (?: "[^"]*" | [^\s"] )+  # C:\a\b, "C:\a b\", --name="a b" and it's
    | (?P<unclosed> \S )
    """,
    re.VERBOSE | re.ASCII,
)


def is_path(name: str) -> bool:
    """Whether a program's name says where it is, so that PATH is not searched."""
    return "/" in name or "\\" in name


def at(path: str) -> str:
    """The file that is meant by a program's path, which may leave out its suffix."""
    return _with_suffix(path) or path


def is_executable(path: str | Path) -> bool:
    return os.fspath(path).lower().endswith(_RUNNABLE) and os.path.isfile(path)


def _with_suffix(path: str) -> str | None:
    listed = os.environ.get("PATHEXT", os.pathsep.join(_RUNNABLE)).lower().split(os.pathsep)
    return next(filter(is_executable, (path + suffix for suffix in ("", *listed))), None)


def find(name: str, search_path: str | None, folder: Path) -> str | None:
    """Where a program is. Unlike cmd, this looks in the folder itself only if PATH says so."""
    if is_path(name):
        return at(os.path.join(folder, name))
    entries = (os.path.dirname(SHELL) if search_path is None else search_path).split(os.pathsep)
    paths = (os.path.join(folder, entry.strip('"'), name) for entry in entries if entry)
    return next(filter(None, map(_with_suffix, paths)), None)


def value_of(name: str, environment: Mapping[str, str]) -> str | None:
    """Letter case does not count, and the later of two spellings wins."""
    return {each.upper(): value for each, value in environment.items()}.get(name.upper())


def split(command: str) -> list[str]:
    """Its words, in which a backslash is plain. Raises ValueError if a quote is not closed."""
    words = []
    for match in _WORD.finditer(command):
        if match["unclosed"]:
            raise ValueError("a quote is not closed")
        words.append(match[0].replace('"', "") if match["single"] is None else match["single"])
    return words


def as_one_word(word: str) -> str:
    """A program's name, spelt so that `split` keeps it whole."""
    return f'"{word}"'


def join(argv: Sequence[str]) -> str:
    """For reports."""
    return subprocess.list2cmdline(argv)


def crash(exit_code: int) -> str | None:
    """What a command died of."""
    if exit_code < 0:
        return next((name for name, number in SIGNALS.items() if number == -exit_code), None)
    if exit_code in _CRASHES or exit_code in _SYSTEM_ERRORS:
        return f"{_CRASHES.get(exit_code, 'an exception')} (0x{exit_code:X})"
    return None


def has_died(exit_code: int) -> bool:
    """Whether the system ended the command, which did not choose this code."""
    return crash(exit_code) is not None

"""A program on Windows gets one line, and splits it itself. This makes that line.

Most programs split it as the C runtime does. A batch file's line is first read by cmd, for which
`& | < > ^ %` have a meaning.
"""

import ctypes
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from typing import NamedTuple

SHELL = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
_SHELL_OPTIONS = ("/d", "/e:on", "/v:off", "/s", "/c")
"""No AutoRun command, and `!` is plain. With `/s`, cmd takes the outer quotes off and no others."""
_NEEDED_VARIABLES = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP")
"""Without these, programs fail to start, to open a socket or to make a temporary file."""
_PERCENT = "%%cd:~,%"
"""cmd has no escape for `%` on its command line. Here an empty expansion keeps it from pairing."""
_SCRIPTS = (".py", ".ps1", ".sh", ".js", ".pl", ".rb", ".vbs")
_PLAIN = re.compile(r"[\w#$*+./:?@\\-]+")
_LONGEST_LINE, _LONGEST_FOR_CMD = 32_766, 8_191


class Start(NamedTuple):
    program: str
    line: str
    environment: Mapping[str, str]


def in_shell(line: str) -> list[str]:
    """The arguments with which `SHELL` runs a line."""
    return ["cmd", *_SHELL_OPTIONS, line]


def without_repeats(environment: dict[str, str]) -> dict[str, str]:
    """Of two spellings of a variable, the first keeps its name and gets the later value."""
    spellings: dict[str, str] = {}
    return {spellings.setdefault(name.upper(), name): value for name, value in environment.items()}


def start_of(program: str, argv: Sequence[str], environment: dict[str, str]) -> Start:
    """Raises ValueError for arguments that cannot be passed."""
    if any("\0" in word for word in (program, *argv)):
        raise ValueError("embedded null byte")
    needed = {name: os.environ[name] for name in _NEEDED_VARIABLES if name in os.environ}
    environment = without_repeats(needed | environment)
    # This also drops dots and spaces from the end, as Windows would, to which `a.bat.` is `a.bat`.
    program = os.path.abspath(program)
    if program.lower().endswith((".bat", ".cmd")):
        os.stat(program)  # cmd would only print that it is missing.
        args = [each.replace("%", "%%") for each in argv[1:]] if _is_old_wine() else argv[1:]
        words = [_quoted_for_cmd(program), *map(_word_for_cmd, args)]
        program, argv = SHELL, in_shell(" ".join(words))
    elif os.path.splitext(program)[1].lower() in _SCRIPTS:
        raise ValueError("Windows runs no script by itself; name its interpreter first")
    if tuple(argv[1:-1]) == _SHELL_OPTIONS:
        line, longest = f'{" ".join(argv[:-1])} "{argv[-1]}"', _LONGEST_FOR_CMD
        if re.search("[\r\n]", line):
            raise ValueError("cmd, which runs it, would drop all after a line break")
    else:
        # cmd would take the slash in its own name for an option.
        line = subprocess.list2cmdline([argv[0].replace("/", "\\"), *argv[1:]])
        longest = _LONGEST_LINE
    if len(line) > longest:
        raise ValueError(f"its command line is over {longest:,} characters, the most that fits")
    return Start(program, line, environment)


def _is_old_wine() -> bool:
    """Its cmd expands the arguments of a batch file a second time, where that uses them."""
    if not (version := getattr(ctypes.CDLL("ntdll"), "wine_get_version", None)):
        return False
    version.restype = ctypes.c_char_p
    return int(version().partition(b".")[0]) <= 8


def builtin_line(words: Sequence[str]) -> str:
    """The line that gives one of `BUILTINS` exactly these words."""
    name, *args = words
    if name.lower() != "echo":
        return " ".join([name, *map(_word_for_cmd, args)])
    # It would print quotes too. The colon keeps a first word from being an option.
    return "echo:" + _without_percents(re.sub(r'[&|<>^"()]', r"^\g<0>", " ".join(args)))


def _word_for_cmd(word: str) -> str:
    return word if _PLAIN.fullmatch(word) else _quoted_for_cmd(word)


def _quoted_for_cmd(word: str) -> str:
    """A doubled quote is one quote to a program, and to cmd it ends no quotation."""
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{_without_percents(doubled)}"'


def _without_percents(text: str) -> str:
    return text.replace("%", _PERCENT)

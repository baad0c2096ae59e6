"""The user's shell is cmd, PowerShell, or the bash of Git for Windows."""

import _winapi
import contextlib
import os
import re
from collections.abc import Sequence
from ctypes import byref, sizeof
from functools import cache
from pathlib import Path

from .. import _sh
from .._sh import IsPrintable, Word
from . import _kernel
from .programs import SHELL, at, find, is_executable, is_path

_PROCESSES = 2
_SHELLS = ("cmd", "powershell", "pwsh", "bash", "sh", "zsh")
_PLAIN = re.compile(r"[\w./:=+\\-]+")
_PLAIN_TO_POWERSHELL = re.compile(r"(?!\d)[\w./:\\][\w./:=+\\-]*|--[\w./:=+\\-]+|-[a-z]")
"""It reads `1kb` as a number, and splits `-a.b` in two."""
_QUOTES = "'\u2018\u2019\u201a\u201b"


def posix_shell(name: str, search_path: str | None, folder: Path) -> str | None:
    """Where a shell such as `bash` or `/bin/sh` is: on the PATH, or with Git for Windows."""
    if is_path(name) and is_executable(path := at(os.path.join(folder, name))):
        return path
    # Windows' own `bash` would run the script in a Linux virtual machine.
    own = os.path.dirname(SHELL).lower(), "\\windowsapps"
    entries = (search_path or "").split(os.pathsep)
    entries = [each for each in entries if not each.rstrip("\\").lower().endswith(own)]
    if git := find("git", search_path, folder):
        entries.append(str(Path(git).parent.parent / "bin"))
    return find(os.path.basename(name), os.pathsep.join(entries), folder)


@cache
def _users_shell() -> str:
    """The nearest among the runner's ancestors."""
    parents, names = _processes()
    pid = os.getpid()
    while pid := parents.pop(pid, 0):
        if (name := names.get(pid, "").lower().removesuffix(".exe")) in _SHELLS:
            return name
    return "cmd"


def _processes() -> tuple[dict[int, int], dict[int, str]]:
    """Each one's parent, and its program. psutil cannot tell the second under Wine."""
    parents, names = {}, {}
    snapshot, entry = _kernel.CreateToolhelp32Snapshot(_PROCESSES, 0), _kernel.ProcessEntry()
    entry.size = sizeof(entry)
    with contextlib.suppress(OSError):  # That is how the list ends.
        _kernel.Process32First(snapshot, byref(entry))
        while True:
            parents[entry.pid], names[entry.pid] = entry.parent, entry.program
            _kernel.Process32Next(snapshot, byref(entry))
    _winapi.CloseHandle(snapshot)
    return parents, names


def command_line(words: Sequence[Word], is_printable: IsPrintable = str.isprintable) -> str:
    """It runs as printed in the user's shell, and holds only text that `is_printable`."""
    shell = _users_shell()
    if shell == "cmd":
        return " ".join(_for_cmd(word, is_printable) for word in words)
    if shell in ("powershell", "pwsh"):
        return " ".join(_for_powershell(word, is_printable, shell) for word in words)
    return _sh.command_line(words, is_printable)


def _for_cmd(word: Word, is_printable: IsPrintable) -> str:
    if len(word) == 1 and word[0][0] == "text" and _PLAIN.fullmatch(word[0][1]):
        return word[0][1]
    spelt = ""
    for kind, text in word:
        if kind == "text":
            # cmd has no spelling for a control character.
            shown = "".join(each if is_printable(each) else "?" for each in text)
            spelt += shown.replace("%", "\0")
        else:
            spelt += f"%{text}:,=\\,%" if kind == "escaped" else f"%{text}%"
    # A doubled quote is one quote to a program, and to cmd it ends no quotation.
    spelt = re.sub(r'(\\+)(?=["\0]|\Z)', r"\1\1", spelt).replace('"', '""')
    # A caret keeps a percent sign from being expanded, but works only outside a quotation.
    return '"' + re.sub("\0+", lambda signs: f'"{"^%" * len(signs[0])}"', spelt) + '"'


def _for_powershell(word: Word, is_printable: IsPrintable, shell: str) -> str:
    if len(word) == 1 and word[0][0] == "text" and _PLAIN_TO_POWERSHELL.fullmatch(word[0][1]):
        return word[0][1]
    terms = []
    for kind, text in word:
        if kind != "text":
            value = f'"$env:{text}"'
            terms.append(f"{value}.Replace(',', '\\,')" if kind == "escaped" else value)
            continue
        if shell == "powershell":  # Version 5 hands quotes on as they are.
            text = re.sub(r'(\\*)"', r'\1\1\\"', text)
        doubled = re.sub(f"[{_QUOTES}]", r"\g<0>\g<0>", text)
        spelt = (each if is_printable(each) else _by_number(each) for each in doubled)
        terms.append(f"'{''.join(spelt)}'")
    is_one_text = word[0][0] == "text" and len(word) == 1 and is_printable(word[0][1])
    return terms[0] if is_one_text else f"({' + '.join(terms)})"


def _by_number(character: str) -> str:
    return f"' + [char]::ConvertFromUtf32({ord(character)}) + '"

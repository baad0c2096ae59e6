"""How a case file finds a program."""

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from symtest import Context
from symtest_processes import Launch, find_program
from symtest_steps import Invocation

_SHELL_BUILTINS = ("echo", "cd", "pwd", "export", "source")


def locate(name: str, search_path: str | None, workspace: Path) -> str | None:
    if name in _SHELL_BUILTINS:
        return "/bin/sh"
    path = find_program(name, search_path, workspace) or os.path.join(workspace, name)
    return path if os.path.isfile(path) else None


class InWorkspace(NamedTuple):
    """On the PATH, then in the workspace. A few of the shell's own commands work too."""

    def resolve(self, launch: Launch, context: Context) -> Invocation:
        name, *args = launch.argv
        words = [name, *(_anchored(arg, context.folder) for arg in args)]
        program = locate(name, (launch.environment or {}).get("PATH"), context.folder)
        if name in _SHELL_BUILTINS:
            line = shlex.join(words)
            return Invocation(launch._replace(argv=["sh", "-c", line], program=program), line)
        return Invocation(launch._replace(argv=words, program=program), found=program is not None)


def _anchored(arg: str, workspace: Path) -> str:
    """An argument that starts with `./` or `../` is made absolute."""
    if arg.startswith((".\\", "..\\")):
        arg = arg.replace("\\", "/")
    elif not arg.startswith(("./", "../")):
        return arg
    return os.path.join(workspace, arg).replace("/./", "/", 1)

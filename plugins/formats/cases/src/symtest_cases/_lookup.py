"""How a case file finds a program."""

import os
from pathlib import Path
from typing import NamedTuple

from symtest import Context
from symtest_flags import Settings
from symtest_processes import Launch, find_program
from symtest_steps import Invocation
from symtest_system import programs


def locate(name: str, search_path: str | None, *folders: Path) -> str | None:
    if name in programs.BUILTINS:
        return programs.SHELL
    for folder in folders:
        path = find_program(name, search_path, folder) or programs.at(os.path.join(folder, name))
        if os.path.isfile(path):
            return path
    return None


class InWorkspace(NamedTuple):
    """On the PATH, where it runs, then in the workspace. A few of the shell's commands work too."""

    def resolve(self, launch: Launch, context: Context) -> Invocation:
        name, *args = launch.argv
        here = context.cwd or context.folder
        words = [name, *(_anchored(arg, here) for arg in args)]
        workspace = Settings.of(context.case).baseline_folder(context.folder)
        search_path = programs.value_of("PATH", launch.environment or {})
        program = locate(name, search_path, here)
        if not program and here != workspace:
            program = locate(name, search_path, workspace)
            if program and workspace != context.folder:
                from symtest_steps.copied import warn_of_a_stale_workspace_file

                warn_of_a_stale_workspace_file(name, context)
        if name in programs.BUILTINS:
            argv = programs.in_shell(programs.builtin_line(words))
            return Invocation(launch._replace(argv=argv, program=program), programs.join(words))
        return Invocation(launch._replace(argv=words, program=program), found=program is not None)


def _anchored(arg: str, folder: Path) -> str:
    """An argument that starts with `./` or `../` is made absolute."""
    if arg.startswith((".\\", "..\\")):
        arg = arg.replace("\\", "/")
    elif not arg.startswith(("./", "../")):
        return arg
    path = os.path.join(folder, arg).replace("/", os.sep)
    return path.replace(f"{os.sep}.{os.sep}", os.sep, 1)

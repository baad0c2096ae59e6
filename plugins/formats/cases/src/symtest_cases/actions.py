"""What the steps of a case file do."""

from __future__ import annotations

import os
import shlex
import shutil
from pathlib import Path

from symtest import Action, Call, Context, Output, SymtestError
from symtest_processes import Launch, cannot_start, find_program, run

_SHELL_BUILTINS = ("echo", "cd", "pwd", "export", "source")
_RELATIVE = ("./", "../", ".\\", "..\\")


def locate(name: str, search_path: str | None, workspace: Path) -> str | None:
    if name in _SHELL_BUILTINS:
        return "/bin/sh"
    path = find_program(name, search_path, workspace) or os.path.join(workspace, name)
    return path if os.path.isfile(path) else None


def output_path(workspace: Path, name: str) -> Path:
    path = Path(os.path.normpath(workspace / name))
    # A link is removed, not followed, so only its folder is resolved.
    if path == workspace or not path.parent.resolve().is_relative_to(workspace.resolve()):
        raise SymtestError(f"output {name} is not inside the workspace")
    if path.is_dir() and not path.is_symlink():
        raise SymtestError(f"output {name} is a folder; list its files")
    return path


class Run(Action):
    def run(self, context: Context, call: Call) -> None:
        name, *args = map(context.expand, call.args)
        args = [self._anchored(arg, context.folder) for arg in args]
        environment = context.environment
        if context.variables:
            environment = {key: context.expand(value) for key, value in environment.items()}
        if (program := locate(name, environment.get("PATH"), context.folder)) is None:
            raise cannot_start(name, "not found on PATH or in the workspace")
        argv = words = [name, *args]
        if name in _SHELL_BUILTINS:
            argv = ["sh", "-c", shlex.join(words)]
        known = len(context.outputs)
        try:
            run(context, Launch(argv, environment=environment, program=program), call.timeout)
        finally:
            if argv is not words and len(context.outputs) > known:
                context.outputs[-1] = context.output._replace(command=argv[-1])

    @staticmethod
    def _anchored(arg: str, workspace: Path) -> str:
        if not arg.startswith(_RELATIVE):
            return arg
        return os.path.join(
            workspace, arg.replace("\\", "/") if arg.startswith(_RELATIVE[2:]) else arg
        ).replace("/./", "/", 1)


class RemoveOutputs(Action):
    def run(self, context: Context, call: Call) -> None:
        for path in [output_path(context.folder, name) for name in call.args]:
            path.unlink(missing_ok=True)


class Join(Action):
    """Lets a case's own checks see the output of all its steps, and the last exit code."""

    def run(self, context: Context, call: Call) -> None:
        if not context.outputs:
            return
        with open(path := context.new_path(), "wb") as joined:
            for output in context.outputs:
                for part in (output.stdout, output.stderr):
                    with open(part, "rb") as file:
                        shutil.copyfileobj(file, joined)
        command = " -> ".join(output.command for output in context.outputs)
        context.outputs.append(Output(command, context.output.exit_code, path))

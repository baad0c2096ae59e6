"""The steps that only a case file has."""

import os
from pathlib import Path

from symtest import Action, Call, Context, Failed, Output, SymtestError
from symtest_steps import add_summary, joined


def output_path(workspace: Path, name: str) -> Path:
    path = Path(os.path.normpath(workspace / name))
    # A link is removed, not followed, so only its folder is resolved.
    if path == workspace or not path.parent.resolve().is_relative_to(workspace.resolve()):
        raise SymtestError(f"output {name} is not inside the workspace")
    if path.is_dir() and not path.is_symlink():
        raise SymtestError(f"output {name} is a folder; list its files")
    return path


class RemoveOutputs(Action):
    def run(self, context: Context, call: Call) -> None:
        for path in [output_path(context.folder, name) for name in call.args]:
            path.unlink(missing_ok=True)


class ClearAttempt(Action):
    """Before a step's retry, removes those of the case's outputs that a failed attempt made."""

    def run(self, context: Context, call: Call) -> None:
        paths = [output_path(context.folder, name) for name in call.args]
        absent = [path for path in paths if not os.path.lexists(path)]
        # Every step has a call of its own, and each attempt repeats that same one.
        for path in context.state((__name__, id(context.call)), lambda: absent):
            path.unlink(missing_ok=True)


class Enter(Action):
    """Moves to a step's `cwd`. With no argument it moves back, for the checks."""

    def run(self, context: Context, call: Call) -> None:
        context.cwd = None
        for name in call.args:
            if not (folder := context.folder / name).is_dir():
                raise Failed(f"cwd: there is no folder {name}", fault=True)
            context.cwd = Path(os.path.normpath(folder))


class Join(Action):
    """Lets a case's own checks see the output of all its steps, and the last exit code."""

    def run(self, context: Context, call: Call) -> None:
        if not context.outputs:
            return
        parts = (part for output in context.outputs for part in (output.stdout, output.stderr))
        path = joined(parts, context)
        command = " -> ".join(output.command for output in context.outputs)
        add_summary(Output(command, context.output.exit_code, path), context)

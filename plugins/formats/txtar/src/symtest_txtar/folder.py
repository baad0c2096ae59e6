"""The working folder, the environment, and ending early."""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

from symtest import Action, Call, Context, Failed, Finished, Skipped
from symtest_baselines import Embedded
from symtest_processes import find_program


class Extract(Action):
    def run(self, context: Context, call: Call) -> None:
        if context.session.option("keep_work"):
            home = context.session.environment.get("TMPDIR") or "/tmp"
            context.folder = Path(tempfile.mkdtemp(prefix="symtest-work-", dir=home)).resolve()
            context.warn(f"the working folder is kept: {context.folder}")
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            context.environment[name] = context.case.environment.get(name) or str(
                context.new_folder()
            )
        context.environment["PWD"] = str(context.folder)
        embedded = context.case.trait(Embedded)
        for name, file in embedded.files.items() if embedded else ():
            (path := context.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)


class SetVariable(Action):
    def run(self, context: Context, call: Call) -> None:
        name, value = call.args
        context.environment[name] = value


class UnsetVariable(Action):
    def run(self, context: Context, call: Call) -> None:
        context.environment.pop(call.args[0], None)


class ChangeFolder(Action):
    def run(self, context: Context, call: Call) -> None:
        if not (folder := (context.cwd or context.folder) / call.args[0]).is_dir():
            raise Failed(f"there is no folder {call.args[0]}")
        context.cwd = Path(os.path.normpath(folder))
        context.environment["PWD"] = str(context.cwd)


class Exit(Action):
    def run(self, context: Context, call: Call) -> None:
        raise Finished


class Skip(Action):
    def run(self, context: Context, call: Call) -> None:
        mode, condition, *names = call.args
        if condition == "exec":
            here = context.cwd or context.folder
            program = find_program(names[0], context.environment.get("PATH"), here)
            holds = bool(program and os.path.isfile(program) and os.access(program, os.X_OK))
        elif condition == "env":
            holds = bool(context.environment.get(names[0]))
        else:
            holds = sys.platform == condition
        if holds == (mode == "if"):
            raise Skipped(call.text)

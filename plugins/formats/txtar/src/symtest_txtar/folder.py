"""The working folder, the environment, and ending early."""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

from symtest import Action, Call, Context, Failed, Finished, Skipped
from symtest_processes import find_program

from ._state import State


class Extract(Action):
    def run(self, context: Context, call: Call) -> None:
        if context.session.option("keep_work"):
            home = context.session.environment.get("TMPDIR") or "/tmp"
            context.folder = Path(tempfile.mkdtemp(prefix="symtest-work-", dir=home)).resolve()
            context.warn(f"the working folder is kept: {context.folder}")
        for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            context.environment[name] = str(context.new_folder())
        context.environment["PWD"] = str(context.folder)
        for name, section in State.of(context).sections.items():
            (path := context.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(section.content)


class Set(Action):
    def run(self, context: Context, call: Call) -> None:
        state = State.of(context)
        name, *value = map(state.expand, call.args)
        if call.options["what"] == "setenv":
            context.environment[name] = value[0]
        elif call.options["what"] == "unsetenv":
            context.environment.pop(name, None)
        elif (folder := state.cwd / name).is_dir():
            state.cwd = Path(os.path.normpath(folder))
            context.environment["PWD"] = str(state.cwd)
        else:
            raise Failed(f"there is no folder {name}")


class End(Action):
    def run(self, context: Context, call: Call) -> None:
        if not call.args:
            raise Finished
        state = State.of(context)
        mode, condition, *names = map(state.expand, call.args)
        if condition == "exec":
            program = find_program(names[0], context.environment.get("PATH"), state.cwd)
            holds = bool(program and os.path.isfile(program) and os.access(program, os.X_OK))
        elif condition == "env":
            holds = bool(context.environment.get(names[0]))
        else:
            holds = sys.platform == condition
        if holds == (mode == "if"):
            raise Skipped(call.text)

"""The working folder, the environment, and ending early."""

from __future__ import annotations

import os
from pathlib import Path

from symtest import Action, Call, Context, Failed, Finished
from symtest_baselines import Embedded
from symtest_flags import Settings


class Extract(Action):
    def run(self, context: Context, call: Call) -> None:
        case, is_hermetic = context.case, Settings.of(context.case).hermetic
        given = {**case.default_environment, **case.environment}
        for name in () if is_hermetic else ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            context.environment[name] = given.get(name) or str(context.new_folder())
        context.environment["PWD"] = str(context.folder)
        context.constants = {"work": str(context.folder), **context.constants}
        if embedded := case.trait(Embedded):
            embedded.extract(context)
        # The runner's own umask is the caller's.
        for path in context.folder.rglob("*") if is_hermetic else ():
            path.chmod(0o755 if path.is_dir() else 0o644)


class SetVariable(Action):
    def run(self, context: Context, call: Call) -> None:
        name, value = call.args
        context.environment[name] = value


class UnsetVariable(Action):
    def run(self, context: Context, call: Call) -> None:
        unwanted = os.path.normcase(call.args[0])  # On Windows, letter case does not count.
        for name in [each for each in context.environment if os.path.normcase(each) == unwanted]:
            del context.environment[name]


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
        from symtest_settings import Condition

        Condition(*call.args).skip_if_due(context, call.text)

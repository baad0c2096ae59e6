"""`result/`, and what each step starts with."""

from __future__ import annotations

import shutil
from pathlib import Path

from symtest import Action, Call, Context, SymtestError, remove

from . import _transcripts


class Prepare(Action):
    def run(self, context: Context, call: Call) -> None:
        source, result = context.folder.with_name("source"), context.folder
        if not call.options["keep"]:
            remove(result)
        try:
            if source.is_dir():
                shutil.copytree(source, result, copy_function=_copy_over, dirs_exist_ok=True)
        except shutil.Error as error:
            raise SymtestError(f"cannot copy source/: {error.args[0][0][2]}") from None
        result.mkdir(exist_ok=True)
        result.chmod(result.stat().st_mode | 0o700)


def _copy_over(source: str, target: str) -> None:
    Path(target).unlink(missing_ok=True)  # It may be read-only, or a link to somewhere else.
    shutil.copy2(source, target)


class BeginStep(Action):
    def run(self, context: Context, call: Call) -> None:
        _transcripts.path_of(call.options["step"], context)

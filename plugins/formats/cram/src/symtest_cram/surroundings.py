"""The folders and variables that cram gives a test."""

import contextlib
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from symtest import Action, Call, Context, remove
from symtest_flags import Flags
from symtest_settings import Surroundings

_FIXED = {
    "LANG": "C",
    "LC_ALL": "C",
    "LANGUAGE": "C",
    "TZ": "GMT",
    "COLUMNS": "80",
    "CDPATH": "",
    "GREP_OPTIONS": "",
}


class Setup(NamedTuple):
    shell: str
    preserve_env: bool


class Prepare(Action):
    def run(self, context: Context, call: Call) -> None:
        setup: Setup = call.request
        case, test = context.case, Path(context.case.source)
        # Suites have globs for these names.
        home = Path(os.path.realpath(tempfile.mkdtemp(prefix="cramtests-")))
        if not Flags.of(context.session).keep_work:
            context.defer(partial(remove, home))
        folder = Path(shutil.move(context.folder, home / test.name))
        (home / "tmp").mkdir(exist_ok=True)
        # Settings may have used the usual folder's name already.
        with contextlib.suppress(OSError):  # Windows lets few users make a link.
            context.folder.symlink_to(folder)
        context.folder = folder
        Surroundings.of(context).offer_work()
        values = {
            **({} if setup.preserve_env else _FIXED),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(home / "tmp")),
            "CRAMTMP": str(home),
            "TESTDIR": str(test.parent),
            "TESTFILE": test.name,
            "TESTSHELL": setup.shell,
        }
        given = case.default_environment.keys() | case.environment.keys()
        context.environment |= {name: values[name] for name in values if name not in given}

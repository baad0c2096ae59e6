"""Where the expected side of a check is."""

import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from symtest import Context, SymtestError
from symtest_baselines import Embedded
from symtest_flags import Settings

from ._subjects import File

_MACHINE = re.compile(r"(?<!\$)\{(platform|arch)\}")


def expected_path(file: File, context: Context) -> Path:
    """It stays behind when `isolate` moves a test, and `strict` may keep it out of sight."""
    path = file.path(Settings.of(context.case).baseline_folder(context.folder))
    embedded = context.case.trait(Embedded)
    return embedded.as_expected(path, context) if embedded else path


def choose_baseline(written: str | Sequence[str], folder: str) -> str:
    """The first that exists below `folder`, and else the last. Raises SymtestError."""
    if isinstance(written, str):
        if not _MACHINE.search(written) or os.path.exists(os.path.join(folder, written)):
            return written
        written = [written]
    if not written or not all(isinstance(name, str) and name for name in written):
        raise SymtestError("'baseline' must be a path, or a list of paths")
    machine = {"platform": platform.system().lower(), "arch": platform.machine().lower()}
    names = [_MACHINE.sub(lambda match: machine[match[1]], name) for name in written]
    for name in names[:-1]:
        # It would never be found, and another baseline would be used in silence.
        if unfilled := re.search(r"\$?\{[A-Za-z_][\w.-]*\}", name):
            raise SymtestError(f"baseline {name}: {unfilled[0]} has no value when tests are loaded")
    return next((name for name in names if os.path.lexists(os.path.join(folder, name))), names[-1])

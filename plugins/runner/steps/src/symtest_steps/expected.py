"""Where the expected side of a check is."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from symtest import Context, SymtestError
from symtest_baselines import Embedded
from symtest_flags import Settings

from ._subjects import File

_LIST = re.compile(r"\[(.*,.*)\]")
_MACHINE = re.compile(r"(?<!\$)\{(platform|arch)\}")


class Choices(NamedTuple):
    """A case has this trait for each baseline that was chosen for this machine."""

    written: str | Sequence[str]
    folder: str = ""
    """Empty if the paths are those of embedded files."""

    def regexes(self) -> list[str]:
        """For the paths that any machine could choose."""
        names = _listed(self.written)
        paths = (re.escape(os.path.normpath(os.path.join(self.folder, name))) for name in names)
        return [
            path.replace(r"\{platform\}", "(linux|darwin|windows)").replace(r"\{arch\}", r"\w+")
            for path in paths
        ]


def expected_path(file: File, context: Context) -> Path:
    """It stays behind when `isolate` moves a test, and `strict` may keep it out of sight."""
    path = file.path(Settings.of(context.case).baseline_folder(context.folder))
    embedded = context.case.trait(Embedded)
    return embedded.as_expected(path, context) if embedded else path


def baseline_choices(written: str | Sequence[str], exists: Callable[[str], bool]) -> list[str]:
    """A list, or one spelt `[A, B]` in a line, with this machine filled in. Raises SymtestError.

    The one to use comes first: the first that exists, and else the last.
    """
    if isinstance(written, str):
        if not (_LIST.fullmatch(written) or _MACHINE.search(written)) or exists(written):
            return [written]
        written = _listed(written)
    if not written or not all(isinstance(name, str) and name for name in written):
        raise SymtestError("a baseline must be a path, or a list of paths")
    import platform

    machine = {"platform": platform.system().lower(), "arch": platform.machine().lower()}
    names = [_MACHINE.sub(lambda match: machine[match[1]], name) for name in written]
    for name in names[:-1]:
        # It would never be found, and another baseline would be used in silence.
        if unfilled := re.search(r"\$?\{[A-Za-z_][\w.-]*\}|\$[A-Za-z_]\w*", name):
            raise SymtestError(f"baseline {name}: {unfilled[0]} has no value when tests are loaded")
    chosen = next(filter(exists, names), names[-1])
    return [chosen, *(name for name in names if name != chosen)]


def _listed(written: str | Sequence[str]) -> Sequence[str]:
    if not isinstance(written, str):
        return written
    listed = _LIST.fullmatch(written)
    return [name.strip() for name in listed[1].split(",")] if listed else [written]


def choose_baseline(written: str | Sequence[str], folder: str | Path) -> str:
    """For paths that start from `folder`."""
    return baseline_choices(written, lambda name: os.path.lexists(os.path.join(folder, name)))[0]

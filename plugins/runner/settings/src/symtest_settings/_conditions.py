"""When a test is skipped."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from symtest import Context, Location, Skipped, SymtestError
from symtest_flags import Settings
from symtest_processes import find_program
from symtest_system import programs

_PLATFORMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}


class Condition(NamedTuple):
    mode: str
    """`if` or `unless`."""
    kind: str
    name: str = ""
    start: str | None = None
    """Where the paths of settings start. A program counts if it is there, too."""

    @classmethod
    def parse(cls, mode: str, text: str, start: Path, place: Location) -> "Condition":
        if not re.fullmatch(r"""linux|darwin|windows|exec\s+[^\s"']+|env\s+\w+""", text.strip()):
            usage = "linux, darwin, windows, exec PROGRAM or env NAME"
            raise SymtestError(f"skip_{mode} takes {usage}, not {text!r}", place)
        kind, *name = text.split()
        return cls(mode, kind, "".join(name), str(start))

    @property
    def is_of_platform(self) -> bool:
        return self.kind in _PLATFORMS

    def __str__(self) -> str:
        return f"skip {self.mode} {self.kind} {self.name}".rstrip()

    def skip_if_due(self, context: Context, reason: str = "") -> None:
        """Raises Skipped if the test is not to go on."""
        if self._holds(context) == (self.mode == "if"):
            raise Skipped(reason or str(self))

    def _holds(self, context: Context) -> bool:
        if self.is_of_platform:
            return sys.platform == _PLATFORMS[self.kind]
        settings, environment = Settings.of(context.case), context.environment
        callers = context.session.environment
        # A condition is about the machine, also for a test that is kept from its variables.
        is_kept_from = settings.hermetic or not context.case.inherit_environment
        if self.kind == "env":
            visible = {**callers, **environment} if is_kept_from else environment
            return bool(programs.value_of(self.name, visible))
        paths = [programs.value_of("PATH", environment)]
        if not context.case.inherit_environment:
            paths.append(callers.get("PATH"))
        here = context.cwd or context.folder
        folders = {here, settings.baseline_folder(here)}
        found = [find_program(self.name, path, folder) for path in paths for folder in folders]
        found.append(self.start and programs.at(os.path.join(self.start, self.name)))
        return any(each and programs.is_executable(each) for each in found)

"""When a test is skipped."""

import os
import re
import sys
from typing import NamedTuple

from symtest import Context, Location, Skipped, SymtestError
from symtest_flags import Settings
from symtest_processes import find_program

_PLATFORMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}


class Condition(NamedTuple):
    mode: str
    """`if` or `unless`."""
    kind: str
    name: str = ""

    @classmethod
    def parse(cls, mode: str, text: str, place: Location) -> "Condition":
        if not re.fullmatch(r"linux|darwin|windows|(exec|env)\s+\S+", text.strip()):
            usage = "linux, darwin, windows, exec PROGRAM or env NAME"
            raise SymtestError(f"skip_{mode} takes {usage}, not {text!r}", place)
        return cls(mode, *text.split())

    def __str__(self) -> str:
        return f"skip {self.mode} {self.kind} {self.name}".rstrip()

    def heed(self, context: Context, reason: str = "") -> None:
        """Raises Skipped if the test is not to go on."""
        if self._holds(context) == (self.mode == "if"):
            raise Skipped(reason or str(self))

    def _holds(self, context: Context) -> bool:
        if self.kind in _PLATFORMS:
            return sys.platform == _PLATFORMS[self.kind]
        settings, environment = Settings.of(context.case), context.environment
        callers = context.session.environment
        # A condition is about the machine, also for a test that is kept from its variables.
        is_kept_from = settings.hermetic or not context.case.inherit_environment
        if self.kind == "env":
            return bool(environment.get(self.name, is_kept_from and callers.get(self.name)))
        paths = [environment.get("PATH")]
        if not context.case.inherit_environment:
            paths.append(callers.get("PATH"))
        here = context.cwd or context.folder
        folders = {here, settings.baseline_folder(here)}
        found = (find_program(self.name, path, folder) for path in paths for folder in folders)
        return any(each and os.path.isfile(each) and os.access(each, os.X_OK) for each in found)

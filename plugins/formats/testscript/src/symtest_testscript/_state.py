"""What a running script remembers from one line to the next."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from symtest import NOTHING, Context, Failed, Location, PluginError, unknown
from symtest_baselines import digest
from symtest_processes import Process, find_program
from symtest_steps import File, Stream, Subject
from symtest_steps.running import environment_of
from symtest_system import programs

STREAMS = ("stdout", "stderr", "ttyout")
"""These names mean no file, where a command reads its first one."""
USUAL_SECONDS = 600


class Vocabulary(NamedTuple):
    """A case's trait: what symtest.yaml adds to the language."""

    commands: Mapping[str, tuple[str, ...]]
    conditions: Mapping[str, bool]

    def variables_read(self) -> list[str]:
        """None are left: the project's were filled into `commands` as it was loaded."""
        return []


class Job(NamedTuple):
    process: Process
    name: str
    must_fail: bool
    place: Location


class Typing(NamedTuple):
    keys: bytes
    is_stdin: bool


class Script:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.vocabulary = context.case.trait(Vocabulary) or Vocabulary({}, {})
        self.stdin: Path | None = None
        self.typing: Typing | None = None
        """Both are for the next program alone."""
        self.terminal_output = NOTHING
        self.jobs: list[Job] = []
        self.killed: list[Job] = []
        self.written: dict[Path, str | None] = {}
        """The digest of each file that the script's own lines, and not its programs, changed."""
        self.missing_program: str | None = None
        self.has_called_an_action = False

    @classmethod
    def of(cls, context: Context) -> Script:
        return context.state(cls, lambda: cls(context))

    @property
    def folder(self) -> Path:
        return self.context.cwd or self.context.folder

    @property
    def timeout(self) -> float:
        return (self.context.call and self.context.call.timeout) or USUAL_SECONDS

    def path(self, name: str) -> Path:
        return Path(os.path.normpath(self.folder / name))

    def value(self, name: str) -> str:
        """The environment's, else that of a variable of symtest's, else nothing."""
        context = self.context
        sources = (environment_of(context), context.variables, context.constants)
        found = next((source[name] for source in sources if name in source), None)
        if found is None and name.partition(".")[0] in context.resources and "." in name:
            raise PluginError(unknown("variable", name, context.variables))
        return found or ""

    def note_written(self, path: Path) -> None:
        self.written[path] = digest(path)

    def program(self, name: str) -> str | None:
        search_path = programs.value_of("PATH", environment_of(self.context))
        found = find_program(name, search_path or "", self.folder)
        return found if found and programs.is_executable(found) else None

    def readable(self, name: str, *, is_file: bool = False) -> Path:
        """A stream or a file. Opening a pipe would wait for ever."""
        (path,) = (File(name) if is_file else self.subject(name)).files(self.context)
        if path != NOTHING and not path.is_file():
            raise Failed(f"there is no file {name}")
        return path

    def subject(self, name: str) -> Subject:
        if name in ("stdout", "stderr") and (self.context.outputs or self.has_called_an_action):
            return Stream(name)
        return Printed(name) if name in STREAMS else File(name)


class Printed(NamedTuple):
    """What the terminal showed, or a stream before any program has run."""

    name: str

    def files(self, context: Context) -> tuple[Path, ...]:
        return (Script.of(context).terminal_output if self.name == "ttyout" else NOTHING,)

"""A lazy loader's section of symtest.yaml, and the case that it makes of a file."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symtest import Call, Case, FixtureSpec, Location, Session, Step, SymtestError
from symtest_documents import Table, as_list, as_written, display
from symtest_flags import Overrides
from symtest_system import programs

from ._project import Project, find_project

_TEXT = {"type": "string", "minLength": 1}
_SHARED_KEYS = {
    "files": {
        "type": ["array", "string"],
        "minLength": 1,
        "items": _TEXT,
        "description": "Globs of the files in this format. One that starts with ! leaves out.",
    },
    "env": {
        "type": "object",
        "additionalProperties": {"type": ["string", "number", "boolean"]},
        "description": "Environment variables of each test.",
    },
    "fixtures": {"type": "array", "items": _TEXT, "description": "Started for each test."},
}
PROGRAM = {
    "type": ["array", "string"],
    "minLength": 1,
    "minItems": 1,
    "items": {"type": ["string", "number"]},
    "description": "A program, or a list of a program and its arguments.",
}
"""The schema of what `Section.argv` reads."""


def section_schema(own_keys: Mapping[str, Any]) -> dict[str, Any]:
    properties = {**_SHARED_KEYS, **own_keys}
    return {"type": ["object", "null"], "properties": properties, "additionalProperties": False}


@dataclass(frozen=True)
class Section:
    format: str
    project: Project
    table: Table
    is_given: bool
    environment: Mapping[str, str]
    """`${work}` and fixtures' keys are left for the run."""
    fixtures: tuple[FixtureSpec, ...]

    @classmethod
    def of(cls, format: str, schema: object, folder: Path, session: Session) -> Section:
        """For the specs in a folder. It is empty if another plugin owns that key."""
        project = find_project(session, folder)

        def read() -> Section:
            is_given = format in project.document
            is_given = is_given and session.plugins.load("setting", format) is schema
            table = project.document.table(format) if is_given else Table(Location(""))
            fixtures = project.fixtures(table.get("fixtures", ()), table.at("fixtures"))
            environment = _environment(table.table("env"), project, fixtures)
            return cls(format, project, table, is_given, environment, fixtures)

        return session.shared((cls, format, project.root), read)

    def files(self, session: Session) -> set[str]:
        """The absolute paths that `files` declares."""
        place, found = self.table.at("files"), set[str]()
        start = os.path.dirname(os.path.abspath(place.path))
        for written in as_list(self.table.get("files", [])):
            # The folder's own name may hold a bracket.
            pattern = written.removeprefix("!").removeprefix(f"{start}/").removeprefix("${root}/")
            names = glob.glob(pattern, root_dir=start, recursive=True)
            paths = {os.path.normpath(os.path.join(start, name)) for name in names}
            if written.startswith("!"):
                found -= paths
            elif files := set(filter(os.path.isfile, paths)):
                found |= files
            else:
                hint = "a glob starts from this file's folder, and ** crosses folders"
                session.warn(f"{self.format}.files: {written} matches no file; {hint}", place)
        return found

    def argv(self, table: Table, key: str, *later: str) -> tuple[str, ...]:
        """A program's path starts from the project's folder. `later` is as for `Project.expand`."""
        program, *args = (
            self.project.expand(as_written(word), table.at(key), later, self.fixtures)
            for word in as_list(table[key])
        )
        is_path = programs.is_path(program) and not program.startswith("${")
        return str(self.project.root / program) if is_path else program, *args

    def case(
        self,
        path: Path,
        name: str,
        session: Session,
        *,
        prepare: Call,
        steps: Iterable[Step],
        traits: Iterable[object],
    ) -> Case:
        """The one test of a file, in a fresh folder."""
        return Case(
            name,
            Location(display(path)),
            tuple(steps),
            id=session.relative(path),
            source=str(path),
            whole_source=True,
            format=self.format,
            environment=self.environment,
            prepare=(prepare,),
            fixtures=self.fixtures,
            constants=self.project.constants,
            traits=(*traits, Overrides.of(session)),
        )


def _environment(table: Table, project: Project, fixtures: Iterable[FixtureSpec]) -> dict[str, str]:
    for name in table:
        if not name or "=" in name:
            raise SymtestError(f"env: {name!r} cannot be the name of a variable", table.at(name))
    return {
        name: project.expand(as_written(value), table.at(name), ["work"], fixtures)
        for name, value in table.items()
    }

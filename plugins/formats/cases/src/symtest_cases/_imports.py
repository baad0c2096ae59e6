"""Reading a file and all that it imports into one list of entries."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from symtest import Location, Suite, SymtestError
from symtest_documents import (
    Table,
    Violation,
    as_list,
    as_written,
    display,
    read_document,
    violations,
)
from symtest_settings.schema import GENERAL

from ._slips import Slips
from .schema import CASE, CHECKS, SCHEMA

MAX_DEPTH = 100
# A misspelling of one of these would leave checks out in silence.
_VITAL = ("expected", "steps", "execution", "import", "test_cases")


def texts(value: Any) -> list[str]:
    """A list of scalars, or a lone one, as text."""
    return [as_written(item) for item in as_list(value)]


class Tree:
    def __init__(self, root: Path, suite: Suite, document: Table | None = None) -> None:
        """A `document` takes the place of the root file's content."""
        self._given = {root: document}
        self.entries: list[Table] = []
        self.environment: dict[str, Any] = {}
        self.complete = True
        """False if a file could not be read, so that a missing name may be no new mistake."""
        self._suite = suite
        self._open: list[str] = []
        self._spans: dict[str, range] = {}
        self._import_tags: dict[int, list[str]] = {}
        self._read(root)
        for index, tags in self._import_tags.items():
            entry = self.entries[index]
            entry["tags"] = list(dict.fromkeys([*tags, *texts(entry.get("tags"))]))

    def _read(self, path: Path) -> None:
        key, first = os.path.realpath(path), len(self.entries)
        self._open.append(key)
        if (document := self._document(path)) is None:
            self.complete = False
        else:
            self.environment |= document.table("setup").table("environment_variables")
            for entry in document["test_cases"]:
                if "import" in entry:
                    self._import(entry, path)
                else:
                    self.entries.append(_copy(entry))
                if entry.blanks:
                    self._refuse_blanks(entry)
        self._spans[self._open.pop()] = range(first, len(self.entries))

    def _refuse_blanks(self, entry: Table) -> None:
        from symtest_settings import refuse_blanks

        try:
            refuse_blanks(entry)
        except SymtestError as error:
            self._suite.errors += error.problems

    def _import(self, entry: Table, importer: Path) -> None:
        path, place = importer.parent / entry["import"].replace("\\", "/"), entry.at("import")
        key = os.path.realpath(path)
        for other in entry.keys() & CASE.keys() - {"import", "tags", "description", "name"}:
            report = (
                self._suite.error if other == "expected" or other in GENERAL else self._suite.warn
            )
            report(f"{other!r} has no effect beside 'import'", entry.at(other))
        if key in self._open:
            chain = " -> ".join(map(display, [*self._open[self._open.index(key) :], key]))
            self._suite.error(f"import cycle: {chain}", place)
        elif len(self._open) > MAX_DEPTH:
            self._suite.error(f"imports are nested more than {MAX_DEPTH} deep", place)
        elif not path.is_file():
            self._suite.error(f"cannot import {entry['import']}: no such file", place)
        else:
            if key not in self._spans:
                self._suite.files.append(os.path.abspath(path))
                self._read(path)
            for index in self._spans[key] if (tags := texts(entry.get("tags"))) else ():
                self._import_tags[index] = [*tags, *self._import_tags.get(index, ())]

    def _document(self, path: Path) -> Table | None:
        try:
            document = self._given.get(path) or read_document(
                path, words_under=("test_cases.matrix",)
            )
        except SymtestError as error:
            self._suite.errors += error.problems
            return None
        usable, slips = True, Slips(document)
        for found in violations(document, SCHEMA, Location(display(path), 1), text_matters=False):
            mistake = found.unknown_key and slips.in_key(found)
            harmless = not mistake and _is_harmless(found, document)
            usable = usable and (harmless or found.unknown_key is not None)
            report = self._suite.warn if harmless else self._suite.error
            report(_case_prefix(found, document) + (mistake or found.message), found.location)
        return document if usable else None


def _copy(entry: Table) -> Table:
    # A YAML alias may put one mapping in two places.
    copy = Table(entry.location)
    copy.update(entry)
    copy.places = entry.places
    return copy


def _is_harmless(found: Violation, document: Table) -> bool:
    key = found.unknown_key
    if key is None or "expected" in found.path or key in CHECKS or key in _VITAL:
        return False
    if not found.path and "test_cases" in document:
        return True
    return found.meant not in _VITAL


def _case_prefix(found: Violation, document: Any) -> str:
    entry = (
        document["test_cases"][found.path[1]]
        if found.path[:1] == ("test_cases",) and found.path[1:]
        else None
    )
    return f"case {entry['name']!r}: " if isinstance(entry, dict) and "name" in entry else ""

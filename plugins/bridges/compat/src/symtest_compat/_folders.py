"""Finding workspace comparators."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from symtest import Location, Session, SymtestError
from symtest_documents import load_module

by_hand: dict[str, Any] = {}
further_folders: list[str] = []
"""What `ComparatorFactory` was told. symtest-cli keeps this for the whole process."""


def comparators(session: Session) -> dict[str, Any]:
    found: dict[str, Any] = session.shared(__name__, lambda: _search(session))
    return found | by_hand


def _search(session: Session) -> dict[str, Any]:
    named = [*further_folders, *session.option("plugin_dir", ())]
    if missing := [folder for folder in named if not os.path.isdir(folder)]:
        session.warn("no such plugin folder", Location(str(missing[0])))
    inherited = filter(None, os.environ.get("CLITEST_PLUGIN_DIRS", "").split(os.pathsep))
    found = {}
    for folder in filter(os.path.isdir, (*named, session.workspace / "comparators", *inherited)):
        for path in sorted(Path(folder).glob("*_comparator.py")):
            try:
                module = load_module(path.absolute())
            except SymtestError as error:
                session.warn(*error.problems[0])
                continue
            for name, value in vars(module).items():
                if (
                    isinstance(value, type)
                    and value.__module__ == module.__name__
                    and name.endswith("Comparator")
                    and not getattr(value, "__abstractmethods__", None)
                ):
                    kind = getattr(value, "comparator_type", None)
                    if not kind or not isinstance(kind, str):
                        kind = name.removesuffix("Comparator")
                    found[kind.lower()] = value
    return found

"""The tests that an edit of a spec could reach, whether they were selected or not."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from symtest import Case
from symtest_documents import DOCUMENT_SUFFIXES
from symtest_project import find_project
from symtest_run import Run

from ._sampling import MAX_TEXT_BYTES, all_calls


def sources_by_file(cases: Sequence[Case], run: Run) -> dict[str, set[str]]:
    """For the real path of each spec, the sources whose tests have a line in it."""
    session = run.session
    roots = {session.workspace}
    roots |= {find_project(session, Path(case.source).parent).root for case in cases}
    roots = {root for root in roots if roots.isdisjoint(root.parents)}
    shareable = {path for case in cases if not case.whole_source for path in _files(case)}
    paths = [*sorted(map(str, roots)), *_naming(shareable, roots)]
    found: defaultdict[str, set[str]] = defaultdict(set)
    for case in [*cases, *run.discover(paths).cases]:
        for path in _files(case):
            found[path].add(case.source)
    return found


def _files(case: Case) -> set[str]:
    written = {case.location.path, *(call.location.path for call in all_calls(case))}
    return set(map(os.path.realpath, written))


def _naming(files: set[str], roots: Iterable[Path]) -> list[str]:
    """Documents that name one of these files, or one that does.

    A suite may have any name, so a search for tests does not find every importer.
    """
    others = {path for root in roots for path in _documents(root)} if files else set()
    found: list[str] = []
    while files:
        names = {os.fsencode(os.path.basename(path)) for path in files}
        files = {path for path in others if _holds_any(path, names)}
        others -= files
        found += sorted(files)
    return found


def _documents(root: Path) -> Iterator[str]:
    for folder, inner, names in os.walk(root):
        is_skipped = "pyvenv.cfg" in names or os.path.basename(folder) == "node_modules"
        inner[:] = [] if is_skipped else [name for name in inner if not name.startswith(".")]
        for name in names:
            if name.lower().endswith(DOCUMENT_SUFFIXES):
                yield os.path.join(folder, name)


def _holds_any(path: str, names: set[bytes]) -> bool:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_TEXT_BYTES:
            return False
        data = Path(path).read_bytes()
    except OSError:
        return False  # Then no run can load it either.
    return any(name in data for name in names)

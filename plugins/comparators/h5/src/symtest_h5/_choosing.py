"""The paths that `tables` and `table_regex` choose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]

from symtest import Context, SymtestError, unknown
from symtest_deadlines import Regex

from ._files import CannotJudge, Finder, Link, member, open_file, text
from ._sources import has_sources

MAX_DEPTH = 200
MAX_NAMES = 5_000_000


def join(group: str, name: str | bytes) -> str:
    return f"{group}/{text(name)}" if group else text(name)


def check_size(path: str, depth: int, names: int) -> None:
    if depth > MAX_DEPTH or names > MAX_NAMES:
        raise SymtestError(f"over {MAX_DEPTH} levels or {MAX_NAMES:,} names, at {path[:80]}")


def _names(file: Any) -> Iterator[str]:
    pending = [("", file, frozenset([file["/"].id]))]
    count = 0
    while pending:
        path, group, above = pending.pop()
        for name in group:
            check_size(path, len(above), count := count + 1)
            yield join(path, name)
            if isinstance(node := member(group, name), h5py.Group) and node.id not in above:
                pending.append((join(path, name), node, above | {node.id}))


def has(file: Any, path: str) -> bool:
    try:
        with Finder() as finder:
            return finder.get(file, path) is not None
    except CannotJudge:
        return True  # The walk will say which file is absent.


def selected(
    old: Any,
    new: Any,
    tables: Sequence[str],
    regexes: Mapping[str, Regex],
    context: Context,
    *,
    expand: bool,
) -> dict[str, bool]:
    """The paths to start from, and whether each is followed if it is a link."""
    if not tables and not regexes:
        return {"": True}
    chosen = {}
    for table in tables:
        for name in [table] if has(old, table) or has(new, table) else table.split(","):
            path = name.strip().strip("/")
            if not name.strip() or not (has(old, path) or has(new, path)):
                raise SymtestError(f"in neither file: {unknown('table', name, _names(old))}")
            chosen[path] = True
    names = sorted({*_names(old), *_names(new)}) if regexes else []
    for written, regex in regexes.items():
        found = [
            name
            for name in names
            if regex.fullmatch(name, context) or regex.fullmatch(f"/{name}", context)
        ]
        if not found:
            raise SymtestError(f"table_regex {written!r} matches no whole path in either file")
        for path in found:
            parents = (path[: slash.start()] for slash in re.finditer("/", path))
            if not (expand and any(chosen.get(parent) is False for parent in parents)):
                chosen.setdefault(path, False)
    return chosen


def uses_other_files(path: Path) -> bool:
    try:
        with open_file(path) as file:
            members = (member(file, name) for name in _names(file))
            return any(
                has_sources(each)
                if isinstance(each, h5py.Dataset)
                else isinstance(each, Link) and each.file
                for each in members
            )
    except SymtestError:
        return False  # It is not HDF5, so its bytes are all that there is.

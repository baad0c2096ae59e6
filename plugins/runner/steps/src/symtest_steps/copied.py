"""A file that the test was given is no result of it, and is not the test's to change."""

import os
from pathlib import Path
from typing import NamedTuple

from symtest import Context

from ._snapshots import Stamp

INPUTS = "'inputs'"


class _Copy(NamedTuple):
    origin: str
    stamp: tuple[int, ...]


def note_copy(path: str, origin: str, context: Context) -> None:
    """`origin` is what messages call the place that it came from."""
    if stamp := Stamp.of(path):
        _copies(context)[os.path.normcase(os.path.normpath(path))] = _Copy(origin, stamp.of_content)


def warn_of_stale_copies(name: str, actual: Path, context: Context) -> None:
    """For a file or folder that is about to be compared with a baseline."""
    if not (copies := _copies(context)) or not context.outputs:
        return
    paths = _files(actual)
    if all(path in copies and _is_intact(path, copies[path]) for path in paths):
        context.warn(
            f"{name} is still the copy from {copies[paths[0]].origin}, so it may be stale; leave it"
            " out there, remove it first, or touch it if it is meant to stay the same"
        )


def changed_copy(expected: Path, context: Context) -> str | None:
    """The path of an input that a check expects, if the test has written to it."""
    copies = _copies(context)
    for path in _files(expected) if copies else ():
        if (copy := copies.get(path)) and copy.origin == INPUTS and not _is_intact(path, copy):
            return path
    return None


def warn_of_a_stale_workspace_file(name: str, context: Context) -> None:
    """For a file that an isolated test takes from the workspace, since its own folder lacks it."""
    first: set[str] = context.state(warn_of_a_stale_workspace_file, set)
    if not context.outputs:
        first.add(name)
    elif name not in first:
        context.warn(
            f"no earlier step made {name}, so the workspace's is used, which may be stale;"
            " list it in 'inputs' if that is meant"
        )


def _files(root: Path) -> list[str]:
    top = os.path.normpath(root)
    below = [os.path.join(folder, file) for folder, _, files in os.walk(top) for file in files]
    return [*map(os.path.normcase, below or [top])]


def _is_intact(path: str, copy: _Copy) -> bool:
    stamp = Stamp.of(path)
    return stamp is not None and stamp.of_content == copy.stamp


def _copies(context: Context) -> dict[str, _Copy]:
    return context.state(__name__, dict)

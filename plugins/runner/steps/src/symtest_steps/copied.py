"""A file that was copied into the working folder is no result of the test."""

import os
from pathlib import Path

from symtest import Context

from ._snapshots import Stamp


def note_copy(path: str, context: Context) -> None:
    if stamp := Stamp.of(path):
        _copies(context)[path] = stamp.of_content


def mind_copy(name: str, actual: Path, context: Context) -> None:
    """For a file or folder that is about to be compared with a baseline."""
    if not (copies := _copies(context)):
        return
    root = os.path.normpath(actual)
    below = (os.path.join(folder, file) for folder, _, files in os.walk(root) for file in files)
    paths = list(below) or [root]
    if all((stamp := Stamp.of(path)) and stamp.of_content == copies.get(path) for path in paths):
        context.warn(
            f"{name} is still the copy that 'inputs' made, so it may be stale; leave it out of"
            " 'inputs', remove it first, or touch it if it is meant to stay the same"
        )


def _copies(context: Context) -> dict[str, tuple[int, ...]]:
    return context.state(__name__, dict)

"""Absolute paths as text, since a run may have many thousands."""

import os
from collections.abc import Iterator
from pathlib import Path

from symtest_system import files


def upwards(path: str) -> Iterator[str]:
    """The path, and then each folder above it but the root."""
    while path:
        yield path
        path = path.rpartition(os.sep)[0]


def identity(path: str | Path) -> str:
    """The same for all names of one file, but for its hard links."""
    return os.path.normcase(os.path.realpath(path))


class RealPaths(dict[str, str]):
    """Looks up `identity`, and asks the disk about each folder only once."""

    def __missing__(self, path: str) -> str:
        folder, _, name = path.rpartition(os.sep)
        if not folder or files.may_be_an_alias(path):
            self[path] = identity(path)
        else:
            self[path] = f"{self[folder].rstrip(os.sep)}{os.sep}{name}"
        return self[path]

"""Absolute paths as text, since a run may have many thousands."""

import os
from collections.abc import Iterator


def upwards(path: str) -> Iterator[str]:
    """The path, and then each folder above it but the root."""
    while path:
        yield path
        path = path.rpartition(os.sep)[0]


class RealPaths(dict[str, str]):
    """Looks up `os.path.realpath`, and asks the disk about each folder only once."""

    def __missing__(self, path: str) -> str:
        folder, _, name = path.rpartition(os.sep)
        if not folder or os.path.islink(path):
            self[path] = os.path.realpath(path)
        else:
            self[path] = f"{self[folder].rstrip(os.sep)}{os.sep}{name}"
        return self[path]

"""Finding the files and folders that loaders claim."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from symtest import Loader, Location, Suite
from symtest_documents import display

_NEVER_TESTS = ("node_modules", "__pycache__")


class Spec(NamedTuple):
    loader: str
    path: Path
    name: str


class Search:
    def __init__(self, loaders: Mapping[str, Loader], suite: Suite) -> None:
        self.broken_links: list[Path] = []
        self._loaders = loaders
        self._suite = suite

    def specs(self, root: Path) -> Iterator[Spec]:
        if not root.exists():
            self._suite.error("no such file or folder", Location(display(root)))
        elif claimant := self._claimant(root):
            yield Spec(claimant, root, root.name)
        elif root.is_dir():
            yield from self._within(root, "", set())
        elif fallbacks := [name for name, loader in self._loaders.items() if loader.fallback]:
            yield Spec(fallbacks[0], root, root.name)
        else:
            self._suite.error("no installed loader reads this file", Location(display(root)))

    def _within(self, folder: Path, prefix: str, seen: set[str]) -> Iterator[Spec]:
        seen.add(os.path.realpath(folder))
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            self._suite.error(f"cannot search it: {error.strerror}", Location(display(folder)))
            return
        if prefix and any(entry.name == "pyvenv.cfg" for entry in entries):
            return
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _NEVER_TESTS:
                continue
            path = folder / entry.name
            if claimant := self._claimant(path):
                yield Spec(claimant, path, prefix + entry.name)
            elif entry.is_symlink() and not os.path.exists(path):
                self.broken_links.append(path)
            elif entry.is_dir() and os.path.realpath(path) not in seen:
                yield from self._within(path, f"{prefix}{entry.name}/", seen)

    def _claimant(self, path: Path) -> str | None:
        claimants = [name for name, loader in self._loaders.items() if loader.claims(path)]
        if len(claimants) > 1:
            message = f"the loaders {' and '.join(claimants)} both claim it"
            self._suite.error(message, Location(display(path)))
        return claimants[0] if claimants else None

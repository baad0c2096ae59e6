"""Finding the files and folders that loaders claim."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from symtest import Loader, Location, Suite
from symtest_documents import display

from ._formats import Formats

_NEVER_TESTS = ("node_modules", "__pycache__")


class Spec(NamedTuple):
    loader: str
    path: Path
    name: str
    if_alone: bool = False
    """It is loaded only if the search finds no other spec."""


class Search:
    def __init__(self, loaders: Mapping[str, Loader], suite: Suite, format: str | None) -> None:
        self.broken_links: list[Path] = []
        self._loaders = loaders
        self._suite = suite
        self._formats = Formats(suite, format)

    def specs(self, root: Path) -> Iterator[Spec]:
        if not root.exists():
            self._suite.error("no such file or folder", Location(display(root)))
        elif spec := self.spec_at(root, root.name, is_named=True):
            yield spec
        elif root.is_dir():
            yield from self._within(root, "", set())
            for path in self._formats.hidden_below(root):
                if spec := self.spec_at(path, path.relative_to(root).as_posix()):
                    yield spec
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
        declared = self._formats.declared(folder)
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _NEVER_TESTS:
                continue
            path = folder / entry.name
            if spec := self._spec_at(path, prefix + entry.name, declared.get(entry.path)):
                yield spec
            elif entry.is_symlink() and not os.path.exists(path):
                self.broken_links.append(path)
            elif entry.is_dir() and os.path.realpath(path) not in seen:
                yield from self._within(path, f"{prefix}{entry.name}/", seen)

    def spec_at(self, path: Path, name: str, *, is_named: bool = False) -> Spec | None:
        """`--format` decides first, then symtest.yaml, then the loaders, and the lazy ones last."""
        formats = self._formats
        if is_named and formats.forced and path.is_file():
            return Spec(formats.forced, path, name)
        spec = self._spec_at(path, name, formats.declared(path.parent).get(str(path)))
        if is_named and (not spec or spec.if_alone) and (reader := formats.reader_of_named(path)):
            return Spec(reader, path, name)
        return spec

    def _spec_at(self, path: Path, name: str, declared: str | None) -> Spec | None:
        if forced := self._formats.forced:
            fits = declared == forced or self._formats.fits(forced, path)
            return Spec(forced, path, name) if fits else None
        if claimant := declared or self._claimant(path):
            return Spec(claimant, path, name)
        if offer := self._formats.offer(path):
            return Spec(offer.loader, path, name, offer.if_alone)
        return None

    def _claimant(self, path: Path) -> str | None:
        claimants = [name for name, loader in self._loaders.items() if loader.claims(path)]
        if len(claimants) > 1:
            message = f"the loaders {' and '.join(claimants)} both claim it"
            self._suite.error(message, Location(display(path)))
        return claimants[0] if claimants else None

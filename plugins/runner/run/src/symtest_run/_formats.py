"""What `--format`, symtest.yaml and the lazy loaders say of a file's format.

Most runs have no use for a lazy loader, so all that concerns one is imported late.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from symtest import Loader, Location, Session, Suite, SymtestError, unknown
from symtest_documents import DOCUMENT_SUFFIXES, display
from symtest_project import FILE, LAZY_LOADER, find_root, lazy_names, may_have


class Offer(NamedTuple):
    loader: str
    if_alone: bool


def loader_named(name: str, session: Session) -> Loader:
    """Lazy or not."""
    if not session.shared((__name__, name), lambda: name in lazy_names(session)):
        return session.plugins.get(Loader, name)
    from symtest_project.lazy import lazy_loader

    return lazy_loader(name, session)


class Formats:
    def __init__(self, suite: Suite, forced: str | None) -> None:
        self._suite, self._session = suite, suite.session
        self._lazy = lazy_names(self._session)
        entries = self._session.plugins.names(LAZY_LOADER)
        self._extensions = tuple(name for name in entries if name.startswith("."))
        self._declared: dict[Path, Mapping[str, str]] = {}
        self.forced = forced
        known = [*self._session.plugins.names("loader"), *self._lazy]
        if forced is not None and forced not in known:
            raise SymtestError(unknown("format", forced, known))

    def declared(self, folder: Path) -> Mapping[str, str]:
        """The loader of each file that this folder's project declares."""
        if not (root := find_root(self._session, folder)):
            return {}
        if root not in self._declared:
            try:
                found = self._session.shared((__name__, root), lambda: self._read(root))
            except SymtestError as error:
                self._suite.errors += error.problems
                found = {}
            self._declared[root] = found
        return self._declared[root]

    def _read(self, root: Path) -> Mapping[str, str]:
        try:
            if not may_have(root, *self._lazy):
                return {}
        except SymtestError:
            return {}  # A test that needs it will say so.
        from symtest_project import find_project

        formats: dict[str, str] = {}
        for name in filter(find_project(self._session, root).document.__contains__, self._lazy):
            from symtest_project.sections import Section

            schema = loader_named(name, self._session).schema()
            for path in Section.of(name, schema, root, self._session).files(self._session):
                if formats.setdefault(path, name) != name:
                    message = f"{display(path)} is declared as both {formats[path]} and {name}"
                    raise SymtestError(message, Location(display(root / FILE)))
        return formats

    def hidden_below(self, root: Path) -> list[Path]:
        """Declared files that a search would pass over, such as `.github/README.md`."""
        start = os.path.join(root, "")
        paths = {path for each in self._declared.values() for path in each}
        below = (path for path in paths if path.startswith(start))
        return sorted(Path(path) for path in below if f"{os.sep}." in path[len(start) - 1 :])

    def offer(self, path: Path) -> Offer | None:
        """For a file that a search has found, and that nothing else claims."""
        if not path.name.lower().endswith(self._extensions) or not path.is_file():
            return None
        from symtest_project.lazy import Wish, lazy_loader

        plugins = self._session.plugins
        wanted = plugins.entry(LAZY_LOADER, path.suffix.lower())
        for name in self._lazy:
            entry = plugins.entry(LAZY_LOADER, name)
            if entry and wanted and entry.point.value == wanted.point.value:
                try:
                    wish = lazy_loader(name, self._session).wish(path, self._session)
                except SymtestError as error:
                    self._suite.errors += error.problems
                    return None
                return None if wish is Wish.NO else Offer(name, wish is Wish.IF_ALONE)
        return None

    def fits(self, name: str, path: Path) -> bool:
        """Whether `--format NAME` takes this file of a folder."""
        loader = loader_named(name, self._session)
        if name not in self._lazy:
            return loader.claims(path)
        from symtest_project.lazy import Wish, lazy_loader

        lazy = lazy_loader(name, self._session)
        return lazy.claims(path) and lazy.wish(path, self._session) is not Wish.NO

    def reader_of_named(self, path: Path) -> str | None:
        if path.suffix.lower() in DOCUMENT_SUFFIXES or not path.is_file():
            return None
        from symtest_project.lazy import lazy_loader

        for name in self._lazy:
            loader = lazy_loader(name, self._session)
            if loader.claims(path) and not loader.needs_declaring:
                return name
        return None

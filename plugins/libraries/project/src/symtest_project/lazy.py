"""Loaders that cost a run nothing until it has a use for them.

Such a loader is an entry point in `symtest.lazy_loaders`. It is imported when `--format` names it,
when symtest.yaml has a section of its name, or when a file that no other loader reads is named. A
second entry point, named after an extension such as `.t`, lets a search offer it those files.
"""

from __future__ import annotations

from collections.abc import Collection
from enum import Enum
from pathlib import Path
from typing import ClassVar

from symtest import Loader, PluginError, Session

from ._root import LAZY_LOADER, lazy_names


class Wish(Enum):
    """Whether a search should take a file that nothing declares."""

    NO = "no"
    IF_ALONE = "if it finds no other test"
    YES = "yes"


class LazyLoader(Loader):
    """`claims` says whether a file's name fits the format. `schema` is that of its section."""

    needs_declaring: ClassVar[bool] = False
    """Its files look like another format's, so it is not enough to name one."""

    def wish(self, path: Path, session: Session) -> Wish:
        return Wish.YES

    def advice(self, path: Path, rejected: Collection[int]) -> str | None:
        """How to declare a file that another loader has read, if it seems to be of this format.

        That loader found errors on the `rejected` lines, or none.
        """
        return None


def lazy_loader(name: str, session: Session) -> LazyLoader:
    def make() -> LazyLoader:
        found = session.plugins.load(LAZY_LOADER, name)
        if not (isinstance(found, type) and issubclass(found, LazyLoader)):
            owner = session.plugins.describe(LAZY_LOADER, name)
            raise PluginError(f"{owner} is not a subclass of symtest_project.lazy.LazyLoader")
        return found()

    return session.shared((__name__, name), make)


def advice(path: Path, rejected: Collection[int], session: Session) -> str | None:
    """The first that a format which needs declaring gives; see `LazyLoader.advice`."""
    for name in lazy_names(session):
        loader = lazy_loader(name, session)
        if loader.claims(path) and (found := loader.advice(path, rejected)):
            return found
    return None

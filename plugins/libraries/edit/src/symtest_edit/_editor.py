"""What a loader tells the tools about reading and changing its specs."""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol, runtime_checkable

from symtest import Call, Case, Loader, Session, SymtestError

from ._sources import Source, WholeFile


@dataclass
class Cure:
    """What to add to a check, so that noise no longer fails it."""

    filters: list[str] = field(default_factory=list)
    """To apply after those that it has."""
    options: dict[str, Any] = field(default_factory=dict)
    """Of its comparator. A list or a mapping adds to the old value, and others replace it."""

    def __bool__(self) -> bool:
        return bool(self.filters or self.options)

    def __str__(self) -> str:
        options = [f"{key} {value}" for key, value in self.options.items()]
        return "; ".join([*(f"filter {each}" for each in self.filters), *options])

    def pairs(self, *, filters: bool) -> Iterator[str]:
        """As KEY=VALUE words, in which a repeated key makes a list."""
        values = self.options | {"filters": self.filters} if filters else self.options
        for key, value in values.items():
            for item in value if isinstance(value, list) else [value]:
                text = json.dumps(item, separators=(",", ":")) if isinstance(item, dict) else item
                yield f"{key}={text}"

    def make_room(self, line: str) -> str:
        """A line of KEY=VALUE words, without those that the cure replaces."""
        for key, value in self.options.items():
            if not isinstance(value, list | dict):
                line = re.sub(rf"\s+{re.escape(key)}=\S+", "", line)
        return line


class Writer(ABC):
    """A new test, told in order: its inputs, one command, and what to check."""

    def add_settings(self, settings: Mapping[str, Any]) -> bool:
        """Called first. False if the format cannot say them."""
        return False

    @abstractmethod
    def add_input(self, name: str, source: Path) -> None: ...

    @abstractmethod
    def add_command(self, program: str | Path, args: Iterable[str], exit_code: int) -> None:
        """A Path is a program that lies outside the working folder."""

    def add_stdin(self, source: Path) -> None:
        """Give the command these very bytes."""
        raise SymtestError("this format cannot keep a command's stdin; record it with </dev/null")

    @abstractmethod
    def filter(self, name: str) -> None:
        """Apply a filter in the next check."""

    @abstractmethod
    def check_stream(self, stream: str, source: Path) -> None: ...

    @abstractmethod
    def check_file(self, name: str, source: Path) -> None: ...

    @abstractmethod
    def check_presence(self, name: str, *, exists: bool) -> None: ...

    @abstractmethod
    def finish(self) -> tuple[bytes, dict[Path, Path]]:
        """The spec, and for each file to put beside it, the one to copy."""


class Editor:
    """`Loader.editor` returns one. A format overrides what it supports."""

    writes: ClassVar[str] = ""
    """The suffix of the specs that `writer` can make."""

    def amend(self, case: Case, call: Call, cure: Cure) -> None:
        """Add the cure to a check in its spec, and leave every other byte alone.

        The caller loads the spec again, and puts it back if any other check has changed.
        """
        raise SymtestError(f"add it by hand: {cure}")

    def amend_copy(self, case: Case, call: Call, cure: Cure) -> None:
        """For a check that others share: give the test a copy of its own, with the cure.

        By default a format has no way to, and nothing changes.
        """

    def source(self, case: Case) -> Source:
        """The test's text, as it is on disk now."""
        return WholeFile(case)

    def shown(self, case: Case) -> str:
        """The same text, to look at. It is asked for often."""
        return self.source(case).text

    def baseline_folders(self, case: Case) -> Iterable[Path]:
        """Folders that hold nothing but the test's baselines."""
        return ()

    def writer(self, path: Path, root: Path) -> Writer:
        """For a new spec at `path`, in the project whose folder is `root`."""
        raise SymtestError("tests in this format cannot be recorded")


@runtime_checkable
class Editable(Protocol):
    """A loader may offer this."""

    def editor(self) -> Editor: ...


def editors(session: Session) -> dict[str, Editor]:
    """By the name of their format."""
    loaders = session.plugins.all(Loader).items()
    return {name: loader.editor() for name, loader in loaders if isinstance(loader, Editable)}


def editor_for(case: Case, session: Session) -> Editor:
    loader = session.plugins.all(Loader).get(case.format)
    return loader.editor() if isinstance(loader, Editable) else Editor()

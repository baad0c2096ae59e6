"""A test's text in the file that holds it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path

from symtest import Case, SymtestError
from symtest_documents import save


class Source(ABC):
    path: Path
    before: bytes
    """The whole file, as it was read."""
    text: str

    @abstractmethod
    def replace(self, text: str) -> None:
        """Save other text in its place. Raises SymtestError, with nothing changed, if it cannot."""


class Entry(Source):
    """A test among others in one file."""

    @abstractmethod
    def template(self) -> str:
        """The text of a new test."""

    @abstractmethod
    def copy(self) -> str:
        """Its text under another name."""

    @abstractmethod
    def add(self, text: str) -> None:
        """Save a test after this one."""

    @abstractmethod
    def delete(self) -> None: ...


class WholeFile(Source):
    """A test that has a file to itself."""

    def __init__(self, case: Case) -> None:
        self.path = Path(case.location.path)
        self.before = self.path.read_bytes()
        self.text = self.before.decode().replace("\r\n", "\n")

    def replace(self, text: str) -> None:
        if self.path.read_bytes() != self.before:
            raise SymtestError(f"{self.path} has changed on disk, so it is left alone")
        save(self.path, (text.replace("\n", "\r\n") if b"\r\n" in self.before else text).encode())

"""A script's file: its lines, and the files that it embeds."""

import codecs
import hashlib
import posixpath
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from symtest import Location, Suite, SymtestError
from symtest_documents import display, read_spec
from symtest_documents.txtar import Archive, Section, decode

from ._words import Values, expand

WORK = "/\0work"
"""Stands for $WORK while a script is loaded."""


class Row(NamedTuple):
    text: str
    place: Location


class _File(Section):
    __slots__ = ()

    def holding(self, content: bytes) -> bytes:
        if content[-1:] not in (b"", b"\n"):
            raise SymtestError(
                f"{self.name} cannot be updated: an embedded file ends in a line end"
            )
        return super().holding(content)


class Source:
    def __init__(self, path: Path) -> None:
        self.path, self.file = path, display(path)
        self._data = read_spec(path)
        self._archive = Archive.parse(self._data, _File)

    def rows(self) -> Iterator[Row]:
        """Those of the script that are not empty."""
        text = decode(self._archive.script.removeprefix(codecs.BOM_UTF8))
        if "\r" in text and b"\n" not in self._data:
            message = "the line ends are CR alone; save the file with LF or CRLF"
            raise SymtestError(message, Location(self.file, 1))
        for number, line in enumerate(text.split("\n"), 1):
            place = Location(self.file, number)
            if "\0" in line:
                raise SymtestError("this holds a NUL; if it is UTF-16, save it as UTF-8", place)
            if line.strip(" \t\r"):
                yield Row(line.rstrip(" \t\r"), place)

    def files(self, values: Values, suite: Suite) -> dict[str, Section]:
        """By their paths within $WORK. A name may hold variables."""
        digest, files = hashlib.sha256(self._data).hexdigest(), dict[str, Section]()
        for section in self._archive.sections:
            place = Location(self.file, section.line)
            name = within_work(posixpath.join(WORK, expand(section.name, values)))
            if not name or "\0" in name:
                raise SymtestError(f"the file {section.name!r} is not inside $WORK", place)
            if name in files:
                suite.warn(f"this replaces the file {name} of line {files[name].line}", place)
            files[name] = section._replace(spec=str(self.path), digest=digest)
        for name, section in files.items():
            if parent := next((p for p in PurePosixPath(name).parents if str(p) in files), None):
                place = Location(self.file, section.line)
                raise SymtestError(f"{str(parent)!r} is both a file and a folder", place)
        return files


def within_work(path: str) -> str | None:
    normal = posixpath.normpath(path)
    return normal.removeprefix(f"{WORK}/") if normal.startswith(f"{WORK}/") else None

"""The lines and files of a script, together with those of the scripts that it includes."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from symtest import Location, Suite, SymtestError
from symtest_documents import display, read_spec
from symtest_steps.sides import SPACE

from ._doubts import NEAR_MARKER, markers_like_comments
from .archive import Archive, Section
from .words import SPELLING, first_word, unwrap

MAX_DEPTH = 100
MAX_INCLUDED_LINES = 100_000


class IncludedPlace(Location):
    """A line of an included script, which is shown with the lines that brought it in."""

    includers: tuple[Location, ...] = ()

    def __str__(self) -> str:
        return f"{super().__str__()} (included from {', '.join(map(str, self.includers))})"


class Line(NamedTuple):
    text: str
    place: Location
    depth: int = 0
    """How many `include` lines lead to it."""


class _File(NamedTuple):
    lines: list[Line]
    description: str


class Source:
    """`constants` may stand in a path. Without `includes`, that word is someone else's."""

    def __init__(
        self, path: Path, constants: Mapping[str, str], suite: Suite, *, includes: bool
    ) -> None:
        self.lines: list[Line] = []
        self.sections: dict[str, Section] = {}
        self._constants, self._suite, self._includes = constants, suite, includes
        self._files: dict[str, _File] = {}
        self._open: list[str] = []
        self._included_lines = 0
        self.description = self._add(path, ()).description
        for name, section in self.sections.items():
            folders = map(str, PurePosixPath(name).parents)
            if parent := next(filter(self.sections.__contains__, folders), None):
                suite.error(f"{parent!r} is both a file and a folder", place_of(section))

    def _add(self, path: Path, includers: tuple[Location, ...]) -> _File:
        if (key := os.path.realpath(path)) not in self._files:
            if includers:
                self._suite.files.append(str(path))
            self._files[key] = self._parse(path)
        file = self._files[key]
        if includers:
            self._included_lines += len(file.lines)
            if self._included_lines > MAX_INCLUDED_LINES:
                message = f"this includes more than {MAX_INCLUDED_LINES:,} lines"
                raise SymtestError(message, includers[-1])
        self._open.append(key)
        for line in file.lines:
            if self._includes and first_word(line.text)[0] == "include":
                self._add(self._target(line, path), (line.place, *includers))
            elif includers:
                place = IncludedPlace(*line.place)
                place.includers = includers
                self.lines.append(Line(line.text, place, len(includers)))
            else:
                self.lines.append(line)
        self._open.pop()
        return file

    def _target(self, line: Line, includer: Path) -> Path:
        if not (written := unwrap(first_word(line.text)[1], "'\"")):
            raise SymtestError("usage: include FILE", line.place)
        try:
            name = SPELLING.fill(written, self._constants)
        except SymtestError as error:
            message = f"{error} (only a project's variables can name a script to include)"
            raise SymtestError(message, line.place) from None
        path = Path(os.path.normpath(includer.parent / name))
        if not os.path.isfile(path):
            raise SymtestError(f"cannot include {name}: no such file", line.place)
        if (key := os.path.realpath(path)) in self._open:
            chain = " -> ".join(map(display, [*self._open[self._open.index(key) :], key]))
            raise SymtestError(f"include cycle: {chain}", line.place)
        if len(self._open) > MAX_DEPTH:
            raise SymtestError(f"includes are nested more than {MAX_DEPTH} deep", line.place)
        return path

    def _parse(self, path: Path) -> _File:
        file = display(path)
        archive = Archive.parse(data := read_spec(path))
        digest = hashlib.sha256(data).hexdigest()
        for section in archive.sections:
            self._add_section(section._replace(spec=str(path), digest=digest))
        _warn_of_near_markers(data, file, self._suite)
        for section in markers_like_comments(archive):
            cure = "to keep it as a comment, indent it"
            place = Location(file, section.line)
            self._suite.warn(f"this starts a file named {section.name!r}; {cure}", place)
        lines: list[Line] = []
        comments = []
        for number, line in enumerate(_text(archive.script, file).split("\n"), 1):
            if (text := line.strip(SPACE)).startswith("#"):
                if not lines:
                    comments.append(text.lstrip("# "))
            elif text:
                lines.append(Line(text, Location(file, number)))
        return _File(lines, " ".join(comments))

    def _add_section(self, section: Section) -> None:
        path, name = PurePosixPath(section.name), repr(section.name)
        if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in section.name:
            message = f"the file {name} is not inside the working folder"
            self._suite.error(message, place_of(section))
        elif (first := self.sections.setdefault(str(path), section)) is not section:
            where = (
                f"on line {first.line}" if first.spec == section.spec else f"at {place_of(first)}"
            )
            self._suite.error(f"the file {name} is given twice (first {where})", place_of(section))


def place_of(section: Section) -> Location:
    return Location(display(section.spec), section.line)


def _text(script: bytes, file: str) -> str:
    try:
        text = script.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        bad = script.count(b"\n", 0, error.start)
    else:
        if lone := re.search(r"\r(?=(exec|output|return|#|-- ))", text):
            place = Location(file, text.count("\n", 0, lone.start()) + 1)
            raise SymtestError("the line ends are CR alone; save the file with LF or CRLF", place)
        if "\0" not in text:
            return text
        bad = text.count("\n", 0, text.index("\0"))
    raise SymtestError("not UTF-8 text; save the file as UTF-8", Location(file, bad + 1))


def _warn_of_near_markers(data: bytes, file: str, suite: Suite) -> None:
    """Within a file such a line may be meant as content, such as an SQL comment."""
    line, position = 1, 0
    for near in NEAR_MARKER.finditer(data):
        line, position = line + data.count(b"\n", position, near.start()), near.start()
        suite.warn("this starts no file, because spaces follow the marker", Location(file, line))

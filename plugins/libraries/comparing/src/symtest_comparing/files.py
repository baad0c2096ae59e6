"""The options that most comparators share."""

from __future__ import annotations

import codecs
import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from symtest import SymtestError
from symtest_documents import display


@dataclass(frozen=True, kw_only=True)
class Window:
    """The part to compare. Ranges count from 1 and include both ends."""

    start_line: int | None = None
    end_line: int | None = None
    start_column: int | None = None
    end_column: int | None = None
    verbose: bool = False

    def __post_init__(self) -> None:
        for unit in ("line", "column"):
            start, end = getattr(self, f"start_{unit}"), getattr(self, f"end_{unit}")
            if any(bound is not None and bound < 1 for bound in (start, end)):
                raise SymtestError(f"a {unit} range counts from 1")
            if start and end and end < start:
                raise SymtestError(f"the {unit} range ends ({end}) before it starts ({start})")

    @property
    def lines(self) -> slice:
        return slice((self.start_line or 1) - 1, self.end_line)

    @property
    def columns(self) -> slice:
        return slice((self.start_column or 1) - 1, self.end_column)

    @property
    def whole(self) -> bool:
        return self.lines == self.columns == slice(0, None)


@dataclass(frozen=True, kw_only=True)
class FileOptions(Window):
    encoding: str = "utf-8"
    chunk_size: int = 8192
    """Accepted for symtest-cli's sake; each comparator reads in the size that suits it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.chunk_size < 1:
            raise SymtestError("chunk_size must be at least 1")
        try:
            "".encode(self.encoding), codecs.lookup(self.encoding)
        except LookupError:
            raise SymtestError(f"unknown encoding {self.encoding!r}") from None

    @contextlib.contextmanager
    def open_text(
        self, path: Path, newline: str | None = None, *, with_mark: bool = False
    ) -> Iterator[TextIO]:
        """The file, without its byte order mark. Undecodable bytes are an error that names it."""
        skips_mark = not with_mark and codecs.lookup(self.encoding).name == "utf-8"
        try:
            with open(
                path, encoding="utf-8-sig" if skips_mark else self.encoding, newline=newline
            ) as file:
                yield file
        except UnicodeError as error:
            raise self.undecodable(path) from error

    def undecodable(self, path: Path) -> SymtestError:
        return SymtestError(f"{display(path)} is not {self.encoding} text; name its encoding")

    def read_blocks(self, path: Path, size: int, *, exact: bool = False) -> Iterator[list[str]]:
        """As `read_lines`, so many at a time."""
        with self._open(path, exact=exact) as file:
            lines = file if self.whole else self.read_lines(path, exact=exact)
            while block := list(itertools.islice(lines, size)):
                yield block

    def read_lines(self, path: Path, *, exact: bool = False) -> Iterator[str]:
        """The lines of the window, each with its LF if it has one. `exact` keeps CRs and a mark."""
        with self._open(path, exact=exact) as file:
            lines = itertools.islice(file, self.lines.start, self.lines.stop)
            if self.lines.start:
                if (first := next(lines, None)) is None:
                    raise SymtestError(f"{display(path)} ends before line {self.start_line}")
                yield from self._cut(iter([first]))
            yield from self._cut(lines)

    def _open(self, path: Path, *, exact: bool) -> contextlib.AbstractContextManager[TextIO]:
        if not exact:
            return self.open_text(path)
        # A mark would shift the columns of the first line.
        return self.open_text(path, "\n", with_mark=self.columns == slice(0, None))

    def _cut(self, lines: Iterator[str]) -> Iterator[str]:
        if (columns := self.columns) == slice(0, None):
            return lines
        return (line.removesuffix("\n")[columns] + "\n" for line in lines)

"""A spec as lines, and the runs of them that an update may replace."""

import codecs
import hashlib
import io
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from symtest import Location, SymtestError
from symtest_documents import display, read_spec


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class Passage(NamedTuple):
    """The lines below a command. It is a `symtest_baselines.EmbeddedFile`."""

    spec: str
    digest: str
    line: int
    span: tuple[int, int]
    content: bytes
    texts: tuple[str, ...]
    """Its lines, without margin or line end."""
    margin: str
    line_end: bytes
    lead: bytes
    """The line end that the command lacks, if the file ends with it."""

    def spelling(self, texts: Sequence[str]) -> bytes:
        """What its span must be to hold these lines. One that it has keeps its bytes."""
        ended = re.findall(rb"[^\n]*\n", self.content)
        kept = dict(zip(self.texts, ended, strict=False))
        return self.lead + b"".join(kept.get(text) or self._new_line(text) for text in texts)

    def _new_line(self, text: str) -> bytes:
        return encode(self.margin + text if text else self.margin.rstrip()) + self.line_end

    def holding(self, content: bytes) -> bytes:
        return content


class Page(NamedTuple):
    path: str
    file: str
    """As messages name it."""
    data: bytes
    digest: str
    lines: list[str]
    starts: list[int]
    """The offset of each line, and then the size of the file."""
    line_end: bytes

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.of(read_spec(path), path)

    @classmethod
    def of(cls, data: bytes, path: Path) -> Self:
        """A byte order mark is no part of a line, and nor is a CR if every line ends in CRLF."""
        file, body = display(path), data.removeprefix(codecs.BOM_UTF8)
        if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise SymtestError("not UTF-8 text; save the file as UTF-8", Location(file, 1))
        if b"\r" in body and b"\n" not in body:
            message = "the line ends are CR alone; save the file with LF or CRLF"
            raise SymtestError(message, Location(file, 1))
        sizes = map(len, io.BytesIO(body))
        starts = list(itertools.accumulate(sizes, initial=len(data) - len(body)))
        line_end = "\r\n" if 0 < body.count(b"\r\n") == body.count(b"\n") else "\n"
        lines = decode(body).split(line_end)[: len(starts) - 1]
        return cls(
            str(path),
            file,
            data,
            hashlib.sha256(data).hexdigest(),
            lines,
            starts,
            line_end.encode(),
        )

    def place(self, index: int) -> Location:
        return Location(self.file, index + 1)

    def passage(self, start: int, texts: Sequence[str], margin: str = "") -> Passage:
        """The lines from that index on, which read as `texts` once their margin is taken off."""
        begin, end = self.starts[start], self.starts[start + len(texts)]
        lead = b"" if self.data[begin - 1 : begin] == b"\n" else self.line_end
        return Passage(
            self.path,
            self.digest,
            start + 1,
            (begin, end),
            self.data[begin:end],
            tuple(texts),
            margin,
            self.line_end,
            lead,
        )

    def spliced(self, span: tuple[int, int], content: bytes) -> Self:
        """As it would be after an update."""
        return self.of(self.data[: span[0]] + content + self.data[span[1] :], Path(self.path))

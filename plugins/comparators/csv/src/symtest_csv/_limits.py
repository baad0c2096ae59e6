"""Refusing a cell or a line that is too long, before it is read into memory."""

from __future__ import annotations

from pathlib import Path
from typing import BinaryIO

from symtest import Location, SymtestError
from symtest_documents import display

MAX_CELL = 64 * 2**20
MAX_LINE = 256 * 2**20
_STEP = 2**16
_QUOTES_AND_SEPARATOR = 3


def refuse_vast_lines(path: Path, delimiter: str, encoding: str) -> None:
    """Of an ordinary file, this reads one step in every 64 MiB."""
    size = path.stat().st_size
    for what, limit, ends in (("cell", MAX_CELL, "\n\r" + delimiter), ("line", MAX_LINE, "\n\r")):
        if size <= (reach := limit + _QUOTES_AND_SEPARATOR):
            return
        marks, start = [_encoded(end, encoding) for end in ends], 0
        with open(path, "rb") as file:
            while start + reach < size:
                if (last := _last_mark(file, marks, start, start + reach)) is None:
                    raise SymtestError(
                        f"a {what} is over the limit of {limit >> 20} MiB for CSV",
                        Location(display(path), _line_at(file, start)),
                    )
                start = last + 1


def _encoded(mark: str, encoding: str) -> bytes:
    """Without the byte order mark and the padding of UTF-16 or UTF-32."""
    return mark.encode(encoding, "replace").removeprefix("".encode(encoding)).strip(b"\0")


def _last_mark(file: BinaryIO, marks: list[bytes], start: int, stop: int) -> int | None:
    for end in range(stop, start, -_STEP):
        offset = file.seek(max(end - _STEP, start))
        if (found := max(map(file.read(end - offset).rfind, marks))) >= 0:
            return offset + found
    return None


def _line_at(file: BinaryIO, offset: int) -> int:
    file.seek(0)
    steps = (file.read(min(_STEP, offset - done)) for done in range(0, offset, _STEP))
    return 1 + sum(step.count(b"\n") for step in steps)

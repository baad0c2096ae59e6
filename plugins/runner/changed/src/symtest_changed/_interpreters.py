"""The files that the kernel itself opens to run a program, which no trace shows."""

import contextlib
import os
import struct
from typing import BinaryIO

_INTERPRETER_SEGMENT = 3
_DEEPEST = 5


def interpreters(program: str) -> list[str]:
    """That of a `#!` line, then its own, down to the dynamic loader."""
    found = [program]
    with contextlib.suppress(OSError, struct.error, IndexError):
        while len(found) <= _DEEPEST and os.path.isfile(found[-1]):
            with open(found[-1], "rb") as file:
                if not (name := _interpreter(file)):
                    break
            found.append(os.fsdecode(name))
    return found[1:]


def _interpreter(file: BinaryIO) -> bytes | None:
    head = file.read(256)
    if head.startswith(b"#!"):
        return head[2:].partition(b"\n")[0].split()[0]
    if not head.startswith(b"\x7fELF"):
        return None
    order = "<" if head[5] == 1 else ">"
    # The table of segments and the size and count of its rows; a row's type, offset and size.
    header, row = ("32xQ14xHH", "I4xQ16xQ") if head[4] == 2 else ("28xI10xHH", "II8xI")
    table, row_size, rows = struct.unpack_from(order + header, head)
    for number in range(rows):
        file.seek(table + number * row_size)
        kind, offset, size = struct.unpack_from(order + row, file.read(row_size))
        if kind == _INTERPRETER_SEGMENT:
            file.seek(offset)
            return file.read(min(size, 4096)).rstrip(b"\0")
    return None

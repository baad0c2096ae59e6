"""`symtest compare <(old) <(new)`. A pipe can be read only once, and has no size."""

import os
import select
import sys
from functools import partial
from pathlib import Path

from symtest import Context, SymtestError
from symtest_documents import display

_SILENCE_SECONDS = 600
_WRITER_SECONDS = 10
_BLOCK = 1 << 20


def saved_if_pipes(paths: tuple[Path, Path], context: Context) -> tuple[Path, Path]:
    """Both are read at once, since one program may be feeding the two."""
    if not any(path.is_fifo() for path in paths):
        return paths
    if sys.platform == "win32":
        raise SymtestError("pipes cannot be compared on Windows; save them to files")
    if all(path.exists() for path in paths) and paths[0].samefile(paths[1]):
        raise SymtestError(f"{display(paths[0])} is one pipe, so it cannot be both sides")
    copies = [context.new_folder() / path.name if path.is_fifo() else path for path in paths]
    pipes: dict[int, tuple[Path, Path]] = {}
    for path, copy in zip(paths, copies, strict=True):
        if copy != path:
            copy.touch()
            pipes[descriptor := os.open(path, os.O_RDONLY | os.O_NONBLOCK)] = path, copy
            context.defer(partial(os.close, descriptor))
    # A named pipe may have no writer at all.
    is_named = any(not path.is_symlink() and path.is_fifo() for path in paths)
    _drain(pipes, _WRITER_SECONDS if is_named else _SILENCE_SECONDS)
    return copies[0], copies[1]


def _drain(pipes: dict[int, tuple[Path, Path]], patience: float) -> None:
    while pipes:
        if not (ready := select.select(list(pipes), [], [], patience)[0]):
            path, _ = next(iter(pipes.values()))
            raise SymtestError(f"the pipe {display(path)} gave nothing for {patience} s")
        for descriptor in ready:
            if data := os.read(descriptor, _BLOCK):
                with open(pipes[descriptor][1], "ab") as file:
                    file.write(data)
            else:
                del pipes[descriptor]

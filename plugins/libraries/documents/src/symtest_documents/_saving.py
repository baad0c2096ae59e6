"""Writing files so that a kill at any moment leaves the old content or the new."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from symtest_system import files

from ._files import display


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other threads and runs out of a folder, which is made if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as held:
        # Some network file systems cannot lock; renames there are atomic all the same.
        with contextlib.suppress(OSError):
            held.enter_context(contextlib.closing(files.Lock.on_folder(folder))).wait()
        yield


@contextlib.contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place and mode of `path` when the block ends well.

    Hold the folder's lock. The temporary name is fixed, so one left by a kill goes the next time.
    """
    temporary = files.of_any_length(path.with_name(f".{path.name[:200]}.symtest-new"))
    try:
        temporary.unlink(missing_ok=True)
        with open(temporary, "xb") as file:
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, temporary)
        files.replace(temporary, path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, display(path)) from None
        raise


def save(path: Path, data: bytes) -> None:
    """Replace a user's file, or the one that it links to."""
    path = Path(os.path.realpath(path))
    with locked(path.parent), replacing(path) as file:
        file.write(data)


def state_path(workspace: Path, *names: str) -> Path:
    """A path in the folder of saved state, which need not exist."""
    return workspace.joinpath(".symtest", *names)


def state_folder(workspace: Path) -> Path:
    """Where runs in this workspace keep their state, out of git's sight."""
    folder = state_path(workspace)
    if not folder.exists():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_bytes(b"*\n!symtest.json\n")
    return folder

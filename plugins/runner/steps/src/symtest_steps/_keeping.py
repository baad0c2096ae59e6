"""A reference run's result, kept as an update would write it for a baseline that is absent."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from symtest import Failed


def keep_file(content: Path | bytes, baseline: Path) -> None:
    if isinstance(content, bytes):
        baseline.write_bytes(content)
    else:
        shutil.copyfile(content, baseline)


def keep_folder(actual: Path, entries: Iterable[str], baseline: Path) -> None:
    baseline.mkdir()
    for entry in entries:
        source, copy = actual / entry, baseline / entry
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_symlink() or source.is_file():
            shutil.copyfile(source, copy, follow_symlinks=False)
        elif source.is_dir():
            copy.mkdir(exist_ok=True)
        else:
            raise Failed(f"{entry} is a pipe, a socket or a device, not a file")

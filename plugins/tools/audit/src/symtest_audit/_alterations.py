"""Altered copies of what a test produced."""

from __future__ import annotations

import filecmp
import shutil
import string
from collections.abc import Callable
from pathlib import Path

Alteration = Callable[[Path, Path], object]
"""Writes an altered version of a file or a folder at the second path."""

_ALPHABETS = string.ascii_lowercase, string.ascii_uppercase, string.digits
_SHIFTED = bytes.maketrans(
    "".join(_ALPHABETS).encode(), "".join(each[1:] + each[0] for each in _ALPHABETS).encode()
)


def replaced_by(text: str) -> Alteration:
    return _for_each_file(
        lambda _, target: target.write_bytes(text.encode(errors="surrogateescape"))
    )


def scrambled(notes: str) -> Alteration:
    """Every letter and digit changes, but for lines that start with a format's own `notes`."""

    def alter(source: Path, target: Path) -> None:
        with open(source, "rb") as lines, open(target, "wb") as file:
            for line in lines:
                is_note = notes and line.startswith(notes.encode())
                file.write(line if is_note else line.translate(_SHIFTED))

    return _for_each_file(alter)


def _for_each_file(alter: Alteration) -> Alteration:
    def alter_all(source: Path, target: Path) -> None:
        if source.is_dir():
            shutil.copytree(
                source,
                target,
                symlinks=True,
                copy_function=lambda old, new: alter(Path(old), Path(new)),
            )
        else:
            alter(source, target)

    return alter_all


def differ(one: Path, other: Path) -> bool:
    """For a file or a folder, and its altered copy."""
    if one.is_symlink() and other.is_symlink():
        return False
    if one.is_dir():
        return any(differ(entry, other / entry.name) for entry in one.iterdir())
    is_empty = not one.stat().st_size and not other.stat().st_size
    return not is_empty and not filecmp.cmp(one, other, shallow=False)

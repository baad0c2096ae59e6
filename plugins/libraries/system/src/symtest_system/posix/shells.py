"""The user's shell is a POSIX shell."""

from pathlib import Path

from .._sh import command_line as command_line
from .programs import find


def posix_shell(name: str, search_path: str | None, folder: Path) -> str | None:
    """Where a shell such as `bash` or `/bin/sh` is."""
    return find(name, search_path, folder)

"""Spec files on disk."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from symtest import Location, SymtestError
from symtest_system import files

from ._json import parse_json
from ._yaml import parse_yaml

MAX_BYTES = 256 * 2**20
DOCUMENT_SUFFIXES = (".json", ".jsonc", ".yaml", ".yml")


def display(path: Path | str) -> str:
    """A path as short as it can be while still valid from the current folder, with `/`."""
    return os.path.abspath(path).removeprefix(os.path.join(os.getcwd(), "")).replace(os.sep, "/")


def cache_folder() -> Path:
    """For what is only slow to make again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or files.cache_home(), "symtest")


def read_text(path: Path) -> str:
    name = display(path)
    try:
        with open(path, encoding="utf-8-sig") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise SymtestError(f"larger than {MAX_BYTES >> 20} MiB", Location(name))
            return file.read()
    except OSError as error:
        raise SymtestError(f"cannot read it: {error.strerror}", Location(name)) from None
    except UnicodeDecodeError as error:
        place = Location(name, error.object.count(b"\n", 0, error.start) + 1)
        raise SymtestError("not UTF-8 text; save the file as UTF-8", place) from None


def read_spec(path: Path) -> bytes:
    """For a spec that is updated in place, and whose bytes need not all be text."""
    place = Location(display(path))
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SymtestError(f"larger than {MAX_BYTES >> 20} MiB", place)
        return path.read_bytes()
    except OSError as error:
        raise SymtestError(f"cannot read it: {error.strerror}", place) from None


def read_document(path: Path, *, words_under: Collection[str] = ()) -> Any:
    """The data in a `.json` or `.jsonc` file; any other name is read as YAML."""
    suffix = path.suffix.lower()
    if suffix in (".json", ".jsonc"):
        return parse_json(read_text(path), display(path), comments=suffix == ".jsonc")
    return parse_yaml(read_text(path), display(path), words_under=words_under)

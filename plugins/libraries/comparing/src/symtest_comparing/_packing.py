"""Files that gzip, bzip2 or xz has compressed. The extension says which."""

import importlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from symtest import Context, SymtestError
from symtest_documents import display

_STEP = 1 << 20
ALWAYS_UNPACKED = 512 << 20
MOST_GROWTH = 200


class _Format(NamedTuple):
    name: str
    module: str
    magic: bytes


_FORMATS = {
    ".gz": _Format("gzip", "gzip", b"\x1f\x8b"),
    ".bz2": _Format("bzip2", "bz2", b"BZh"),
    ".xz": _Format("xz", "lzma", b"\xfd7zXZ\0"),
}


def is_packed(path: Path) -> bool:
    """By its name."""
    return path.suffix.lower() in _FORMATS


def has_magic(path: Path) -> bool:
    magic = _FORMATS[path.suffix.lower()].magic
    with open(path, "rb") as file:
        return file.read(len(magic)) == magic


def refuse_bomb(packed: int, unpacked: int) -> None:
    """Raise if so many bytes of a file have become too many. The caller names the file."""
    if unpacked > max(ALWAYS_UNPACKED, MOST_GROWTH * packed):
        raise SymtestError(
            f"it unpacks to over {ALWAYS_UNPACKED >> 20} MiB and over {MOST_GROWTH} times its size,"
            " which is the limit; compare it uncompressed"
        )


def _content(path: Path) -> Iterator[bytes]:
    kind = _FORMATS[path.suffix.lower()]
    library, size = importlib.import_module(kind.module), 0
    with open(path, "rb") as raw, library.open(raw) as file:
        try:
            if not path.stat().st_size:
                raise EOFError("it is empty")
            while chunk := file.read(_STEP):
                refuse_bomb(raw.tell(), size := size + len(chunk))
                yield chunk
        # Each library has errors of its own.
        except Exception as error:
            raise SymtestError(f"{display(path)} cannot be read as {kind.name}: {error}") from None


def unpacked(path: Path, context: Context) -> Path:
    """A copy that has the extension below, and lasts as long as the test."""
    with open(copy := context.new_path(path.with_suffix("").suffix), "wb") as file:
        file.writelines(_content(path))
    return copy


def packed_like(model: Path, content: Path, context: Context) -> Path:
    """A copy of `content`, compressed as the name of `model` says. Equal content packs alike."""
    kind = _FORMATS[model.suffix.lower()]
    library: Any = importlib.import_module(kind.module)
    copy = context.new_path(model.suffix)
    with open(content, "rb") as source, open(copy, "wb") as raw:
        target: IO[bytes]
        if kind.module == "gzip":
            target = library.GzipFile("", "wb", 6, raw, mtime=0)
        else:
            target = library.open(raw, "wb")
        with target:
            shutil.copyfileobj(source, target)
    return copy


def starts_like_text(path: Path) -> bool:
    """A file that is not there, or cannot be unpacked, may be text for all that is known."""
    try:
        if is_packed(path):
            return b"\0" not in next(_content(path), b"")
        with open(path, "rb") as file:
            return b"\0" not in file.read(_STEP)
    except (OSError, SymtestError):
        return True

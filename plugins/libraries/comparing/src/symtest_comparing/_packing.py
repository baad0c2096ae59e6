"""Files that gzip, bzip2 or xz has compressed. The extension says which."""

import importlib
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from symtest import Context, SymtestError
from symtest_documents import display

_STEP = 1 << 20
_READ = 1 << 14
ALWAYS_UNPACKED = 512 << 20
MOST_GROWTH = 200


class _Format(NamedTuple):
    name: str
    module: str
    magic: bytes
    decompressor: str = ""


_FORMATS = {
    ".gz": _Format("gzip", "gzip", b"\x1f\x8b"),
    ".bz2": _Format("bzip2", "bz2", b"BZh", "BZ2Decompressor"),
    ".xz": _Format("xz", "lzma", b"\xfd7zXZ\0", "LZMADecompressor"),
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
    with open(path, "rb") as raw:
        try:
            if not has_magic(path):
                raise ValueError("it is not compressed so" if raw.peek(1) else "it is empty")
            if kind.decompressor:
                chunks = _streams(raw, getattr(library, kind.decompressor))
            else:
                chunks = iter(partial(library.open(raw).read, _STEP), b"")
            for chunk in chunks:
                refuse_bomb(raw.tell(), size := size + len(chunk))
                yield chunk
        # Each library has errors of its own.
        except Exception as error:
            raise SymtestError(f"{display(path)} cannot be read as {kind.name}: {error}") from None


def _streams(raw: IO[bytes], decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` take a damaged second stream for the end of the file."""
    stream: Any = None
    unused = b""
    while True:
        is_hungry = stream is None or stream.needs_input
        data = (unused or raw.read(_READ)) if is_hungry else b""
        if is_hungry and not data:
            break
        unused = b""
        if stream is None and not (data := data.lstrip(b"\0")):  # Zeros may pad a stream.
            continue
        stream = stream or decompressor()
        if chunk := stream.decompress(data, _STEP):
            yield chunk
        if stream.eof:
            stream, unused = None, stream.unused_data
    if stream:
        raise EOFError("it ended before the end of its stream")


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

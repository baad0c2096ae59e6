"""Simple questions about what a file holds."""

from pathlib import Path

from symtest import Context, SymtestError
from symtest_documents import display
from symtest_system import files

_BLOCK = 1 << 18
_PAGE = 1 << 16
_LARGEST_UNSIZED = 16 << 20


def same_bytes(one: Path, other: Path) -> bool:
    # filecmp would answer from a cache that goes by size and time.
    with open(one, "rb", _PAGE) as left, open(other, "rb", _PAGE) as right:
        while (block := left.read(_BLOCK)) == right.read(_BLOCK):
            if not block:
                return True
    return False


def is_blank(path: Path) -> bool:
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return not any(map(str.strip, iter(lambda: file.readline(_PAGE), "")))


def true_to_size(path: Path, context: Context) -> Path:
    """A file of /proc or /sys holds more or less than its size says, and comparators go by that."""
    if not files.has_no_blocks(found := path.stat()) or found.st_size > _PAGE or not path.is_file():
        return path
    with open(path, "rb") as file:
        data = file.read(_LARGEST_UNSIZED + 1)
    if len(data) == found.st_size:
        return path
    if len(data) > _LARGEST_UNSIZED:
        raise SymtestError(
            f"{display(path)} has no size, and holds over {_LARGEST_UNSIZED >> 20} MiB"
        )
    (copy := context.new_path(path.suffix)).write_bytes(data)
    return copy


def looks_like_text(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with open(path, encoding="utf-8") as file:
            return not any("\0" in chunk for chunk in iter(lambda: file.read(1 << 20), ""))
    except (OSError, UnicodeError):
        return False

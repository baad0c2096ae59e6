"""Altered copies of what a test produced."""

from __future__ import annotations

import filecmp
import re
import shutil
import string
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from symtest import Context

Alteration = Callable[[Path, Path], object]
"""Writes an altered version of the first file as the second."""

_ALPHABETS = string.ascii_lowercase, string.ascii_uppercase, string.digits
_SHIFTED = bytes.maketrans(
    "".join(_ALPHABETS).encode(), "".join(each[1:] + each[0] for each in _ALPHABETS).encode()
)
# XML's declaration and names, and digits within a word or a version, are not data.
_NUMBER = re.compile(
    rb"<\?.*?\?>|xmlns\S*|(?<![\w.])(\d{1,99}(?:\.\d{0,99})?(?:[eE][-+]?\d{1,3})?)(?![\d.])"
)


def _by_line(change: Callable[[bytes], bytes], notes: str) -> Alteration:
    """Lines that start with `notes` are a format's own, and not output."""

    def alter(source: Path, target: Path) -> None:
        with open(source, "rb") as lines, open(target, "wb") as file:
            file.writelines(
                line if notes and line.startswith(notes.encode()) else change(line)
                for line in lines
            )

    return alter


def _twice(number: re.Match[bytes]) -> bytes:
    value = Decimal((number[1] or b"0").decode())
    return str(value * 2).encode() if value else number[0]


def replaced_by(text: str) -> Alteration:
    return lambda _, target: target.write_bytes(text.encode(errors="surrogateescape"))


def changer(notes: str) -> Alteration:
    return _by_line(lambda line: line.translate(_SHIFTED), notes)


def doubler(kind: str, notes: str, context: Context) -> Alteration:
    """For files of one comparator's type; folders hold several."""
    from symtest_compare import infer_type

    def alter(source: Path, target: Path) -> None:
        own = infer_type(source, context) if kind == "directory" else kind
        if double := context.session.plugins.load("doubler", own):
            shutil.copyfile(source, target)
            double(target)
        elif own in ("binary", "pcap"):
            shutil.copyfile(source, target)
        else:
            _by_line(lambda line: _NUMBER.sub(_twice, line), notes)(source, target)

    return alter


def altered(subject: Path, alter: Alteration, scratch: Path) -> Path | None:
    """A copy within the scratch folder; None if the alteration makes no difference."""
    differs = False

    def copy(source: str | Path, target: str | Path) -> None:
        nonlocal differs
        alter(Path(source), Path(target))
        sizes = {Path(each).stat().st_size for each in (source, target)}
        differs = differs or (sizes != {0} and not filecmp.cmp(source, target, shallow=False))

    if subject.is_dir():
        shutil.copytree(subject, scratch / subject.name, symlinks=True, copy_function=copy)
    elif subject.exists():
        copy(subject, scratch / subject.name)
    return scratch / subject.name if differs else None

"""Bytes. A range of "lines" is a range of bytes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from symtest import Comparator, Comparison, Context, Difference, SymtestError
from symtest_comparing import is_packed
from symtest_comparing.diff import LISTED
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_explain import Evidence

BLOCK = 1 << 18


@dataclass(frozen=True, kw_only=True)
class Binary(FileOptions, Comparator):
    compares_lines = False

    similarity: bool = False
    """Adds the share of positions that hold the same byte."""
    num_threads: int = 4

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        spans = [range(_size(path))[self.lines] for path in (baseline, actual)]
        shared, longest = sorted(map(len, spans))
        if self.lines.start and not longest:
            raise SymtestError(f"both files end before byte {self.start_line}: nothing to compare")
        listed = []
        if shared != longest:
            listed.append(Difference("file size", len(spans[0]), len(spans[1]), "size"))
        total = len(listed)
        with open(baseline, "rb") as left, open(actual, "rb") as right:
            left.seek(start := self.lines.start), right.seek(start)
            for offset in range(0, shared, BLOCK):
                old, new = (file.read(min(BLOCK, shared - offset)) for file in (left, right))
                if old != new:
                    mask = (int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(len(old))
                    total += len(mask) - mask.count(0)
                    places = itertools.islice(_set_bytes(mask), LISTED - len(listed))
                    listed += [
                        Difference(
                            f"byte {start + offset + n}", f"0x{old[n]:02x}", f"0x{new[n]:02x}"
                        )
                        for n in places
                    ]
                context.progress(offset / shared)
        changed = total - (shared != longest)
        similarity = (shared - changed) / longest if longest else 1.0
        summary = f"{changed:,} of {shared:,} bytes differ" if changed else ""
        if total and (is_packed(baseline) or is_packed(actual)):
            summary = f"{summary}\nto compare what a compressed file holds, name its type".lstrip()
        found = Comparison(tuple(listed), total, summary)
        return Evidence(similarity=similarity).onto(found) if self.similarity else found


def _size(path: Path) -> int:
    size = path.stat().st_size
    with open(path, "rb") as file:
        file.seek(max(size - 1, 0))
        # A file of /proc says that it is empty, and would match any other.
        if len(file.read(2)) != min(size, 1):
            raise SymtestError(
                f"{display(path)} does not hold the {size:,} bytes that its size says;"
                " compare a copy of it"
            )
    return size


def _set_bytes(mask: bytes) -> Iterator[int]:
    return itertools.compress(itertools.count(), mask)

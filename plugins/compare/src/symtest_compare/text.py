"""Text, line by line. CRLF and CR equal LF; all other white space counts."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_documents import display

from ._diff import diff_lines
from ._options import FileOptions

BLOCK_LINES = 4096
ALIGNED_LINES = 1_000_000
ALIGNED_CHARACTERS = 64 * 2**20
"""From the first difference on, this much of each file is held for the diff."""


@dataclass(frozen=True, kw_only=True)
class Text(FileOptions, Comparator):
    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        sides = self.read_lines(baseline), self.read_lines(actual)
        size, seen = baseline.stat().st_size or 1, 0
        line = self.lines.start + 1
        before: list[str] = []
        anything = False
        while True:
            old, new = map(next_block, sides)
            if old != new:
                break
            if not old:
                if self.columns.start and not anything:
                    raise SymtestError(
                        f"no line reaches column {self.start_column}: nothing to compare"
                    )
                return Comparison()
            anything = anything or old.count("\n") < len(old)
            line, before = line + len(old), old[-3:]
            context.progress((seen := seen + sum(map(len, old))) / size)
        old, new = [*before, *old], [*before, *new]
        whole = all([read_on(old, sides[0]), read_on(new, sides[1])])
        names = display(baseline), display(actual)
        return diff_lines(old, new, first_line=line - len(before), names=names, whole=whole)


def next_block(lines: Iterator[str]) -> list[str]:
    return list(itertools.islice(lines, BLOCK_LINES))


def read_on(held: list[str], lines: Iterator[str]) -> bool:
    """Read up to the limit for a diff, and say whether that was all."""
    characters = 0
    while block := next_block(lines):
        held += block
        characters += sum(map(len, block))
        if len(held) > ALIGNED_LINES or characters > ALIGNED_CHARACTERS:
            return False
    return True

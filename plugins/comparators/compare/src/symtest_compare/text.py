"""Text, line by line. CRLF and CR equal LF, except under `strict`; all other white space counts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_comparing import ExactIfStrict
from symtest_comparing.diff import LISTED, Held, align, describe
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_explain import Evidence
from symtest_numbers import Findings, NumberOptions, pair_numbers, split_numbers

from ._exactness import explained

BLOCK_LINES = 4096
ALIGNED_LINES = 1_000_000
ALIGNED_CHARACTERS = 64 * 2**20
"""From the first difference on, this much of each file is held for the diff."""


@dataclass(frozen=True, kw_only=True)
class Text(NumberOptions, FileOptions, ExactIfStrict, Comparator):
    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        found = self._compare(baseline, actual, context, exact=self.is_exact(context))
        return explained(found, lambda: self._compare(baseline, actual, context, exact=False))

    def _compare(
        self, baseline: Path, actual: Path, context: Context, *, exact: bool
    ) -> Comparison:
        sides = [self.read_blocks(path, BLOCK_LINES, exact=exact) for path in (baseline, actual)]
        findings = Findings(self, "content")
        size, seen = baseline.stat().st_size or 1, 0
        line = self.lines.start + 1
        before: list[str] = []
        anything = False
        while True:
            old, new = (next(side, []) for side in sides)
            if not _agree(old, new, line, findings):
                break
            if not old:
                if self.columns.start and not anything:
                    raise SymtestError(
                        f"no line reaches column {self.start_column}: nothing to compare"
                    )
                return findings.comparison(context) if self.given else Comparison()
            anything = anything or old.count("\n") < len(old)
            line, before = line + len(old), old[-3:]
            context.progress((seen := seen + sum(map(len, old))) / size)
        held, line = Held.pair([*before, *old], [*before, *new]), line - len(before)
        whole = all([_read_on(held[0], sides[0]), _read_on(held[1], sides[1])])
        edits, complete = align(*(Held.pair(*map(_wording, held)) if self.given else held))
        names = display(baseline), display(actual)
        lines = describe(edits, *held, line, names, complete and whole)
        if not self.given:
            return lines
        # The lines between the edits have the same wording, so their numbers pair up.
        starts = [(len(before), len(before)), *((edit.old.stop, edit.new.stop) for edit in edits)]
        stops = [*(edit.old.start for edit in edits), len(held[0]) if complete else 0]
        for (start, other), stop in zip(starts, stops, strict=True):
            _agree(
                held[0][start:stop],
                held[1][other : other + max(stop - start, 0)],
                line + start,
                findings,
            )
        findings.tally.is_part = True
        return _combined(lines, findings.comparison(context))

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        return double_numbers(source, target) if self.given else ""


def _agree(old: list[str], new: list[str], first_line: int, findings: Findings) -> bool:
    """Whether the wording is the same. If so, the numbers go to `findings`."""
    if not findings.tolerant or (old == new and not findings.sees_all):
        return old == new
    if not (paired := pair_numbers("".join(old), "".join(new))):
        return False
    words, left, right = paired

    def where(index: int) -> str:
        return "line {}".format(first_line + "".join(words[: index + 1]).count("\n"))

    findings.tally.add_words(left, right, findings.rule, where)
    return True


def _wording(lines: Held) -> list[str]:
    return [repr(split_numbers(line)[0]) for line in lines[:]]


def _combined(lines: Comparison, numbers: Comparison) -> Comparison:
    listed = sorted(
        lines.differences + numbers.differences, key=lambda d: int(d.position.split()[1])
    )
    both = replace(
        lines,
        differences=tuple(listed[:LISTED]),
        total=lines.total + numbers.total,
        summary=f"{lines.summary}\n{numbers.summary}".strip(),
    )
    return Evidence.of(numbers).onto(both)


def _read_on(held: Held, blocks: Iterator[list[str]]) -> bool:
    """Read up to the limit for a diff, and say whether that was all."""
    characters = 0
    for block in blocks:
        held.extend(block)
        characters += len("".join(block))
        if len(held) > ALIGNED_LINES or characters > ALIGNED_CHARACTERS:
            return False
    return True

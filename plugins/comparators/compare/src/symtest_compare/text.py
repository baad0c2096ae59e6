"""Text, line by line. CRLF and CR equal LF, except under `strict`; all other white space counts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_comparing import ExactIfStrict, OpensCompressed
from symtest_comparing.diff import LISTED, Held, align, describe
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_explain import Evidence
from symtest_numbers import FieldOptions, Findings

from ._aligning import align_wording
from ._exactness import explained
from ._text_numbers import Blocks, Numbers

if TYPE_CHECKING:
    from symtest_deadlines import Regex

BLOCK_LINES = 4096
ALIGNED_LINES = 1_000_000
ALIGNED_CHARACTERS = 64 * 2**20
"""From the first difference on, this much of each file is held for the diff."""


@dataclass(frozen=True, kw_only=True)
class Text(FieldOptions, FileOptions, ExactIfStrict, OpensCompressed, Comparator):
    block: str | None = None
    """A regex for the lines that part one field from the next. By default, empty lines do."""
    ignore: tuple[str, ...] = ()
    """Blocks whose numbers are left out."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._separator() and not (self.given or self.ignore):
            raise SymtestError("block has no effect without a tolerance")

    def _separator(self) -> Regex | None:
        if self.block is None:
            return None
        from symtest_deadlines import Regex

        return Regex.of_option("block", self.block)

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        def compared(*, exact: bool) -> Comparison:
            return Findings.in_passes(
                lambda findings: self._compare(baseline, actual, findings, context, exact=exact),
                self,
                "content",
                context,
                ignore=self.ignore,
                is_mixed=True,
            )

        return explained(compared(exact=self.is_exact(context)), lambda: compared(exact=False))

    def _compare(
        self, baseline: Path, actual: Path, findings: Findings, context: Context, *, exact: bool
    ) -> Comparison:
        sides = [self.read_blocks(path, BLOCK_LINES, exact=exact) for path in (baseline, actual)]
        blocks = Blocks(self._separator(), context)
        numbers = Numbers(findings, blocks)
        size, seen = baseline.stat().st_size or 1, 0
        line = self.lines.start + 1
        before: list[str] = []
        anything = False
        while True:
            old, new = (next(side, []) for side in sides)
            if not numbers.agree(old, new, line):
                break
            if not old:
                if self.columns.start and not anything:
                    raise SymtestError(
                        f"no line reaches column {self.start_column}: nothing to compare"
                    )
                if self.block is not None and findings.sees_all and not blocks.has_separated:
                    raise SymtestError(f"block {self.block!r} matches no line of the baseline")
                return findings.comparison(context) if findings.tolerant else Comparison()
            anything = anything or old.count("\n") < len(old)
            line, before = line + len(old), old[-3:]
            context.progress((seen := seen + sum(map(len, old))) / size)
        held, line = Held.pair([*before, *old], [*before, *new]), line - len(before)
        whole = all([_read_on(held[0], sides[0]), _read_on(held[1], sides[1])])
        edits, complete = align_wording(*held) if findings.tolerant else align(*held)
        names = display(baseline), display(actual)
        lines = describe(edits, *held, line, names, complete and whole)
        if not findings.tolerant:
            return lines
        # The lines between the edits have the same wording, so their numbers pair up.
        starts = [(len(before), len(before)), *((edit.old.stop, edit.new.stop) for edit in edits)]
        stops = [*(edit.old.start for edit in edits), len(held[0]) if complete else 0]
        followed = beside = len(before)
        for (start, other), stop in zip(starts, stops, strict=True):
            numbers.pass_over(held[0][followed:start], held[1][beside:other], line + followed)
            followed = max(start, stop)
            beside = other + followed - start
            numbers.agree(held[0][start:stop], held[1][other:beside], line + start)
        findings.tally.is_part = True
        return _combined(lines, findings.comparison(context))

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        return double_numbers(source, target) if self.given else ""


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

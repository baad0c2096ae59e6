"""A true diff of two lists of lines, in bounded time."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symtest import Comparison, Difference
from symtest_explain import Evidence

LISTED = 50
"""How many differences a comparator lists; it counts the rest."""
MAX_EDITS = 4000
"""Past this, only the start of the files is aligned."""
_ALIGNED_WHOLE = 10_000
"""A file of up to so many lines gets the fewest edits that there can be."""
_NEARBY_LINES = 1024
_SETTLING_LINES = 128
"""In a longer one, so many equal lines show that the edits before them are the right ones."""
_CONTEXT = 3
_HUNK_LINES = 200
_DIFF_LINES = 2000
_LINE_WIDTH = 300


class Edit(NamedTuple):
    old: range
    new: range


class Held:
    """Lines as numbers. Two sides share the numbering, and a repeated line is stored once."""

    def __init__(self, numbering: defaultdict[str, int], lines: Iterable[str]) -> None:
        self._numbering = numbering
        self._texts: list[str] = []
        self.numbers = array("I")
        self.extend(lines)

    @classmethod
    def pair(cls, old: Iterable[str], new: Iterable[str]) -> "tuple[Held, Held]":
        numbering: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        return cls(numbering, old), cls(numbering, new)

    def extend(self, lines: Iterable[str]) -> None:
        self.numbers.fromlist(list(map(self._numbering.__getitem__, lines)))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, span: slice) -> list[str]:
        if len(self._texts) < len(self._numbering):
            self._texts = list(self._numbering)
        return [self._texts[number] for number in self.numbers[span]]

    def at(self, index: int | None) -> str | None:
        return None if index is None else self[index : index + 1][0]


def align(old: Held, new: Held) -> tuple[list[Edit], bool]:
    """The edits from old to new, and whether they are all of them."""
    from rapidfuzz.distance import Levenshtein

    edits, start, new_start = _lone_edits(old.numbers, new.numbers)
    left, right = old.numbers[start:], new.numbers[new_start:]
    distance = Levenshtein.distance(left, right, score_cutoff=MAX_EDITS, score_hint=64)
    complete = distance <= MAX_EDITS
    if not complete:
        first = next(
            (n for n, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]), None
        )
        end = (min(len(left), len(right)) if first is None else first) + MAX_EDITS
        complete = max(len(left), len(right)) <= end
        left, right = left[:end], right[:end]
    return edits + _fewest_edits(left, right, start, new_start, distance), complete


def _lone_edits(old: Sequence[int], new: Sequence[int]) -> tuple[list[Edit], int, int]:
    """The leading edits that a look at their surroundings settles, and where each side goes on.

    Aligning takes time for every line, and in a long file most lines are far from any edit.
    """
    edits: list[Edit] = []
    start = new_start = 0
    while min(len(old) - start, len(new) - new_start) > _ALIGNED_WHOLE:
        if old[start : start + _SETTLING_LINES] == new[new_start : new_start + _SETTLING_LINES]:
            start, new_start = start + _SETTLING_LINES, new_start + _SETTLING_LINES
            continue
        sides = old[start : start + _NEARBY_LINES], new[new_start : new_start + _NEARBY_LINES]
        nearby = _fewest_edits(*sides, start, new_start, 8)
        follows = [*(edit.old.start for edit in nearby[1:]), start + _NEARBY_LINES]
        equal_after = [end - edit.old.stop for edit, end in zip(nearby, follows, strict=True)]
        settled = next((n for n, run in enumerate(equal_after, 1) if run >= _SETTLING_LINES), 0)
        if not settled:
            break
        edits += nearby[:settled]
        start, new_start = edits[-1].old.stop, edits[-1].new.stop
    return edits, start, new_start


def _fewest_edits(
    old: Sequence[int], new: Sequence[int], offset: int, new_offset: int, likely: int
) -> list[Edit]:
    """The sides begin at these lines of their files, and differ in about `likely` lines."""
    from rapidfuzz.distance import Levenshtein

    edits: list[Edit] = []
    for change in Levenshtein.opcodes(old, new, score_hint=likely):
        if change.tag != "equal":
            start, new_start = offset + change.src_start, new_offset + change.dest_start
            if edits and (edits[-1].old.stop, edits[-1].new.stop) == (start, new_start):
                start, new_start = (side.start for side in edits.pop())
            stop, new_stop = offset + change.src_end, new_offset + change.dest_end
            edits.append(Edit(range(start, stop), range(new_start, new_stop)))
    return edits


def diff_lines(
    old: Sequence[str],
    new: Sequence[str],
    *,
    first_line: int = 1,
    names: tuple[str, str] = ("expected", "actual"),
    whole: bool = True,
) -> Comparison:
    """Compare lines that keep their LF. `whole` is false if they are not all that there is."""
    held = Held.pair(old, new)
    edits, complete = align(*held)
    return describe(edits, *held, first_line, names, complete and whole)


def diff_texts(expected: str, actual: str) -> str:
    """A unified diff of two texts whose last line end does not matter."""
    old, new = (
        [f"{line}\n" for line in text.split("\n")] if text else [] for text in (expected, actual)
    )
    return diff_lines(old, new).diff


def describe(
    edits: Sequence[Edit],
    old: Held,
    new: Held,
    first_line: int,
    names: tuple[str, str],
    complete: bool,
) -> Comparison:
    if not edits:
        return Comparison()
    total = sum(max(map(len, edit)) for edit in edits)
    listed = itertools.islice(_differences(edits, old, new, first_line), LISTED)
    hunks = itertools.islice(_hunks(edits, old, new, first_line), _DIFF_LINES)
    verb = "line differs" if total == 1 else "lines differ"
    found = Comparison(
        tuple(listed),
        total,
        f"{'' if complete else 'at least '}{total:,} {verb}",
        "".join([f"--- {names[0]}\n+++ {names[1]}\n", *hunks]),
    )
    return found if complete else Evidence(partial=True).onto(found)


def _differences(
    edits: Sequence[Edit], old: Held, new: Held, first_line: int
) -> Iterator[Difference]:
    for edit in edits:
        for before, after in itertools.zip_longest(*edit):
            expected, actual = old.at(before), new.at(after)
            kind = "extra" if before is None else "missing" if after is None else "content"
            line = first_line + (after if before is None else before)
            yield Difference(f"line {line}", _clip(expected, actual), _clip(actual, expected), kind)


def _clip(line: str | None, other: str | None) -> str | None:
    """Of a long line, the part where it starts to differ from the other."""
    if line is None or len(line) <= _LINE_WIDTH:
        return line
    from rapidfuzz.distance import Prefix

    start = max(Prefix.similarity(line, other or "") - _LINE_WIDTH // 3, 0)
    end = start + _LINE_WIDTH
    lead = f"[column {start + 1}] " if start else ""
    return lead + line[start:end] + (" [...]\n" if end < len(line) else "")


def _hunks(edits: Sequence[Edit], old: Held, new: Held, first_line: int) -> Iterator[str]:
    groups: list[list[Edit]] = []
    for edit in edits:
        if not groups or edit.old.start - groups[-1][-1].old.stop > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(edit)
    for group in groups:
        lead = min(_CONTEXT, group[0].old.start)
        trail = min(_CONTEXT, len(old) - group[-1].old.stop)
        spans = [
            range(a.start - lead, b.stop + trail) for a, b in zip(group[0], group[-1], strict=True)
        ]
        yield "@@ -{},{} +{},{} @@\n".format(
            *(n for span in spans for n in (span.start + first_line - (not span), len(span)))
        )
        position = spans[0].start
        for edit in group:
            yield from _rows(" ", old[position : edit.old.start], ())
            removed, added = (
                old[edit.old.start : edit.old.stop],
                new[edit.new.start : edit.new.stop],
            )
            yield from _rows("-", removed, added)
            yield from _rows("+", added, removed)
            position = edit.old.stop
        yield from _rows(" ", old[position : spans[0].stop], ())


def _rows(sign: str, lines: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    # One side of a long edit must not push the other out of sight.
    shown = lines[: _HUNK_LINES if not others or len(lines) <= 40 else 20]
    for index, line in enumerate(shown):
        row = f"{sign}{_clip(line, others[index] if index < len(others) else None)}"
        yield row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n"
    if len(lines) > len(shown):
        yield f"\\ {len(lines) - len(shown):,} more lines that differ\n"

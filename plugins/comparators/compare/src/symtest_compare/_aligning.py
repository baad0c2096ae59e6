"""Which lines belong together, where their numbers may differ."""

from __future__ import annotations

from collections.abc import Sequence

from symtest_comparing.diff import Edit, Held, align
from symtest_numbers import is_whole, split_numbers, to_float


def align_wording(old: Held, new: Held) -> tuple[list[Edit], bool]:
    """The edits to the wording, and whether they are all of them.

    All rows of a table have one wording, so only their numbers can tell which one was lost.
    """
    wording = [[repr(split_numbers(line)[0]) for line in side[:]] for side in (old, new)]
    edits, complete = align(*Held.pair(*wording))
    if not complete or all(len(edit.old) == len(edit.new) for edit in edits):
        return edits, complete
    gaps, complete = align(*Held.pair(map(_roughly, old[:]), map(_roughly, new[:])))
    if not complete:
        return edits, True
    closer = [edit for gap in gaps for edit in _within(gap, *wording)]
    return closer if _size(closer) <= _size(edits) else edits, True


def _roughly(line: str) -> str:
    words, numbers = split_numbers(line)
    return repr((words, [each if is_whole(each) else f"{to_float(each):.2e}" for each in numbers]))


def _within(gap: Edit, old: list[str], new: list[str]) -> list[Edit]:
    sides = old[gap.old.start : gap.old.stop], new[gap.new.start : gap.new.stop]
    edits, _ = align(*Held.pair(*sides))
    return [Edit(_moved(edit.old, gap.old), _moved(edit.new, gap.new)) for edit in edits]


def _moved(span: range, gap: range) -> range:
    return range(gap.start + span.start, gap.start + span.stop)


def _size(edits: Sequence[Edit]) -> int:
    return sum(max(map(len, edit)) for edit in edits)

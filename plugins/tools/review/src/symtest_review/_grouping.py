"""Tests that changed in the same way, and in no other, are one decision."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator

from symtest import Outcome
from symtest_baselines import digest
from symtest_explain import Evidence, common_start, is_abridged, replacements

from ._changes import Change


def groups(changes: Iterable[Change]) -> list[list[Change]]:
    """The largest first."""
    alike: dict[Hashable, list[Change]] = {}
    for change in changes:
        outcomes = [each for step in change.result.steps for each in step.outcomes if each.failure]
        signature = frozenset(edit for outcome in outcomes for edit in _edits(outcome))
        warnings = frozenset(warning.message for warning in change.result.warnings)
        alike.setdefault((signature or id(change), warnings), []).append(change)
    return sorted(alike.values(), key=len, reverse=True)


def _edits(outcome: Outcome) -> Iterator[Hashable]:
    """From what the check saw after its filters; failing that, from the files as wholes."""
    failure, comparison = outcome.failure, outcome.comparison
    assert failure
    evidence = Evidence.of(comparison) if comparison else Evidence()
    if evidence.changed is not None:
        comparison = None  # For a folder it names a new file, but not what is in it.
    diff = failure.diff or (comparison.diff if comparison else "")
    if diff and not evidence.partial and not is_abridged(diff):
        for old, new in replacements(diff):
            yield from _hunk(old, new)
    elif not diff and comparison and 0 < comparison.count == len(comparison.differences):
        yield from map(repr, comparison.differences)
    else:
        for proposal in failure.proposals:
            yield proposal.digest, proposal.content and digest(proposal.content, follow=False)


def _hunk(old: list[str], new: list[str]) -> Iterator[Hashable]:
    """A replaced line counts as the words that changed, with the word before them."""
    if len(old) != len(new):
        yield tuple(old), tuple(new)
        return
    for pair in zip(old, new, strict=True):
        words = [re.findall(r"\S+|\s+", line) for line in pair]
        start = len(common_start(words))
        tail = len(common_start([each[start:][::-1] for each in words]))
        yield tuple("".join(each[max(start - 2, 0) : len(each) - tail]) for each in words)

"""Failures with the same symptoms are reported as one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symtest import Report, Result, Session

from ._visible import printable

FOLDED_FROM = 4
"""Of so many failures with one cause, a report explains only the first unless it is asked."""
_NAMED = 3
_WIDTH = 120


class Cause(NamedTuple):
    id: str
    """The same in every run."""
    title: str
    results: Sequence[Result]


def causes_of(report: Report, session: Session) -> list[Cause]:
    """The largest first. They are found once, however many reporters ask."""
    known, found = session.facts.get(Cause, (None, []))
    if known is not report:
        found = sorted(causes(report.results), key=lambda cause: -len(cause.results))
        session.facts[Cause] = report, found
    return list(found)


def causes(results: Iterable[Result]) -> list[Cause]:
    """Every result that fails the run is in one of them. They come in the order of the results."""
    if not (failed := [result for result in results if result.status.fails_run]):
        return []
    import hashlib

    from ._symptoms import symptoms

    alike: dict[tuple[str, ...], list[tuple[Result, dict[str, str]]]] = {}
    for result in failed:
        found = {symptom.kind: symptom.text for symptom in symptoms(result)}
        alike.setdefault((result.status.value, *sorted(found)), []).append((result, found))
    return [
        Cause(
            hashlib.sha256(ascii(kinds).encode()).hexdigest()[:10],
            _title([found for _, found in members]),
            [result for result, _ in members],
        )
        for kinds, members in alike.items()
    ]


def _title(members: Sequence[dict[str, str]]) -> str:
    """Each symptom to the letter if all members have it so, and else what they have in common."""
    phrases = [
        text if all(other[kind] == text for other in members) else kind
        for kind, text in members[0].items()
    ]
    named = [each if len(each) <= _WIDTH else f"{each[:_WIDTH]}..." for each in phrases[:_NAMED]]
    if more := len(phrases[_NAMED:]):
        named.append(f"and {more:,} more")
    return printable("; ".join(named))

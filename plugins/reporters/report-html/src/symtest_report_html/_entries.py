"""The tests in the order of the page, each with its address."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple
from urllib.parse import quote

from symtest import Report, Result, Session, Status
from symtest_explain import Cause, causes_of


class Entry(NamedTuple):
    result: Result
    address: str
    """What follows `#` in a link to it, and also its element's id."""
    is_flaky: bool
    """It passed on a retry, or in only some of its repeats."""
    cause: Cause | None
    """If it shares one."""

    @property
    def label(self) -> str:
        return "flaky" if self.result.flaky else self.result.status.value


def entries(report: Report, session: Session) -> list[Entry]:
    """Failures come first, by cause; then flaky tests; then the rest."""
    found = causes_of(report, session)
    ordered = [(result, cause) for cause in found for result in cause.results]
    others = sorted(
        (result for result in report.results if not result.status.fails_run),
        key=lambda result: not result.flaky,
    )
    failed = {session.key(result.case) for result, _ in ordered}
    passed = {session.key(result.case) for result in others if result.status is Status.PASSED}
    seen: Counter[str] = Counter()
    listed = []
    for result, cause in (*ordered, *((result, None) for result in others)):
        seen[key := session.key(result.case)] += 1
        address = f"test={quote(key, safe='/:', errors='backslashreplace')}"
        if seen[key] > 1:
            address += f"&repeat={seen[key]}"
        is_flaky = result.flaky or (key in failed and key in passed)
        shared = cause if cause and len(cause.results) > 1 else None
        listed.append(Entry(result, address, is_flaky, shared))
    return listed

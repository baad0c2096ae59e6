"""What the console says, whether it goes to a terminal, a pipe or a file."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import filterfalse

from symtest import Report, Result, Session, Status
from symtest_explain import (
    FOLDED_FROM,
    Cause,
    causes_of,
    explain,
    failing_place,
    inert,
    printable,
    rerun_command,
    summary,
)
from symtest_flags import Change, Facts, Flags, fact_of, is_unchanged

Span = tuple[str, str]
"""Text, and its style as rich names it."""
Row = list[Span]

_LABELS = {
    Status.PASSED: ("PASS", "green"),
    Status.FAILED: ("FAIL", "bold red"),
    Status.TIMEOUT: ("TIMEOUT", "bold red"),
    Status.ERROR: ("ERROR", "bold red"),
    Status.SKIPPED: ("SKIP", "yellow"),
    Status.XFAILED: ("XFAIL", "yellow"),
    Status.XPASSED: ("XPASS", "bold red"),
}
_NAMED_IN_A_GROUP = 10
_STYLES = {"plain": "", "headline": "bold", "removed": "red", "added": "green", "faint": "dim"}


def verdict(result: Result, *, verbose: bool = False) -> Iterator[Row]:
    if is_unchanged(result):
        yield from [[(f"SAME    {printable(result.case.name)}", "dim")]] if verbose else ()
        return
    label, style = ("FLAKY", "yellow") if result.flaky else _LABELS[result.status]
    reason = result.case.expected_failure if result.status is Status.XFAILED else result.reason
    aside = f"  {result.duration:.2f} s" + (f"  {printable(reason)}" if reason else "")
    yield [(f"{label:<8}", style), (printable(result.case.name), ""), (aside, "dim")]
    notes = [f"step {s.name} skipped: {s.skip}" for s in result.case.steps if s.skip is not None]
    if result.flaky:
        notes += [f"an attempt failed: {each}" for each in _earlier_failures(result)]
    if verbose and (change := fact_of(result, Change)):
        notes.append(f"it ran because {change.why_it_ran}")
    notes += [f"updated {label}" for label in result.updated]
    notes += [f"warning: {warning}" for warning in result.warnings]
    for note in notes:
        yield [(f"        {printable(note)}", "yellow")]


def _earlier_failures(result: Result) -> list[str]:
    attempts = (attempt for step in result.steps for attempt in step.attempts)
    return [*dict.fromkeys(each.message.partition("\n")[0] for each in attempts if each.message)]


def closing(report: Report, session: Session, *, stored: bool = False) -> Iterator[Row]:
    flags = Flags.of(session)
    large = [] if flags.verbose else causes_of(report, session)
    folded = {
        id(each): cause
        for cause in large
        if len(cause.results) >= FOLDED_FROM
        for each in cause.results
    }
    for result in filterfalse(is_unchanged, report.results):
        if cause := folded.get(id(result)):
            if result is cause.results[0]:
                yield from _group(cause, session, stored)
        elif result.status.fails_run or (flags.verbose and result.status is not Status.PASSED):
            yield []
            yield from _explanation(result, session, stored)
    if flags.repeat > 1:
        yield from _repeats(report, session)
    yield []
    proposing = sum(bool(result.proposals) for result in report.results)
    if proposing and Facts.of(session).keeps_changes:
        yield [(f"{proposing} test(s) propose a new baseline: see `symtest review`", "dim")]
    for error in report.errors:
        first, *more = str(error).split("\n")
        yield [(f"error: {printable(first)}", "bold red")]
        yield from ([(f"  {printable(line)}", "")] for line in more)
    yield [(summary(report), "bold green" if report.ok else "bold red")]


def _explanation(result: Result, session: Session, stored: bool) -> Iterator[Row]:
    label, style = _LABELS[result.status]
    yield [(f"━━ {label} {printable(result.case.name)}", style)]
    rerun = rerun_command(result.case, session, stored=stored)
    for line in explain(result, rerun, has_page=Facts.of(session).writes_page):
        yield [(line.text, _STYLES[line.style])]


def _group(cause: Cause, session: Session, stored: bool) -> Iterator[Row]:
    first, *others = cause.results
    yield []
    yield [(f"━━ {len(cause.results):,} tests with one cause: {cause.title}", "bold red")]
    yield from _explanation(first, session, stored)
    yield [("  The others, which -v explains too:", "dim")]
    for result in others[:_NAMED_IN_A_GROUP]:
        name, place = result.case.name, failing_place(result)
        yield [(printable(f"    {place}" if place.path == name else f"    {name}  {place}"), "")]
    if more := len(others[_NAMED_IN_A_GROUP:]):
        yield [(f"    ... and {more:,} more", "dim")]


def _repeats(report: Report, session: Session) -> Iterator[Row]:
    import statistics

    runs: dict[str, list[Result]] = {}
    for result in report.results:
        if result.status is not Status.SKIPPED:
            runs.setdefault(session.key(result.case), []).append(result)
    yield []
    yield [(f"{'pass rate':>17}  {'median':>9}  {'p95':>9}  test", "bold")]
    for results in runs.values():
        name = results[0].case.name
        passed = sum(not result.status.fails_run for result in results)
        times = sorted(result.duration for result in results)
        rate = f"{passed}/{len(results)} ({100 * passed // len(results)}%)"
        median, p95 = statistics.median(times), times[math.ceil(0.95 * len(times)) - 1]
        style = "" if passed == len(results) else "red"
        yield [(f"{rate:>17}  {median:>7.3f} s  {p95:>7.3f} s  {printable(name)}", style)]


def plain(row: Row) -> str:
    return inert("".join(text for text, _ in row)) + "\n"

"""The list of tests: a row for each, and a heading for each cause that several share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from symtest import Result, Session
from symtest_explain import FOLDED_FROM, Cause
from symtest_flags import Facts

from ._colours import uncoloured
from ._details import details, reason
from ._entries import Entry
from ._plots import Gallery
from ._tags import tag

_OPENED = 5
"""So many failures, each of another cause, start unfolded."""
_NOTE = 200
_STRETCH = 100
_READY = 300
"""What unfolds under a later test is in `noscript`, which is not parsed until `unpack` asks."""


def listing(entries: Sequence[Entry], session: Session, gallery: Gallery) -> Markup:
    """In stretches, so that a browser can skip the layout of those that are out of view."""
    rows = list(_rows(entries, session, gallery))
    stretches = (tag("div.stretch", rows[n : n + _STRETCH]) for n in range(0, len(rows), _STRETCH))
    return tag("div.long" if len(rows) > _READY else "div", stretches, id="tests")


def _rows(entries: Sequence[Entry], session: Session, gallery: Gallery) -> Iterator[Markup]:
    opened = 0
    for number, entry in enumerate(entries):
        result, cause = entry.result, entry.cause
        leads = not cause or result is cause.results[0]
        if cause and leads:
            yield _cause(cause)
        is_open = leads and result.status.fails_run and opened < _OPENED
        opened += is_open
        is_folded = cause and not leads and len(cause.results) >= FOLDED_FROM
        body = tag("div", details(entry, session, gallery))
        yield tag(
            "details.test",
            _summary(entry, session),
            body if is_open or number < _READY else tag("noscript", body),
            id=entry.address,
            data_key=session.key(result.case),
            data_status=f"{result.status} flaky" if entry.is_flaky else result.status.value,
            data_seconds=f"{result.duration:.6f}",
            data_cause=cause and cause.id,
            data_folded="" if is_folded else None,
            open="" if is_open else None,
        )


def _cause(cause: Cause) -> Markup:
    count = len(cause.results)
    link = f"Show the {count - 1:,} others" if count >= FOLDED_FROM else "Show only these"
    return tag(
        "div.cause",
        tag("b", f"{count:,} tests with one cause: "),
        tag("code", cause.title),
        " ",
        tag("a", link, href=f"#cause={cause.id}"),
        data_cause=cause.id,
    )


def _summary(entry: Entry, session: Session) -> Markup:
    result, case = entry.result, entry.result.case
    tags = [[" ", tag("i", name)] for name in case.tags]
    cells = (
        tag(f"b.{entry.label}", entry.label),
        tag("span.title", tag("span.name", case.name), tags),
        tag("span.note.faint", _note(entry)),
        tag("span.time", _against_history(result, session), f"{result.duration:.2f} s"),
    )
    return tag("summary", [[cell, " "] for cell in cells])


def _note(entry: Entry) -> str:
    result = entry.result
    note = reason(result) or result.message
    if result.flaky:
        attempts = max(len(step.attempts) for step in result.steps)
        note = f"passed at attempt {attempts}"
    elif entry.is_flaky:
        note = f"flaky over its repeats: {note}".removesuffix(": ")
    line = uncoloured(note).partition("\n")[0]
    return line if len(line) <= _NOTE else f"{line[:_NOTE]}…"


def _against_history(result: Result, session: Session) -> Markup:
    facts = Facts.of(session)
    if not (mean := facts.mean_seconds(result.case)):
        return Markup()
    is_slow = result.duration > mean * facts.slow_factor
    text = f"{result.duration / mean:.1f} × its mean "
    return tag("span.mean.failed" if is_slow else "span.mean.faint", text, title=f"{mean:.2f} s")

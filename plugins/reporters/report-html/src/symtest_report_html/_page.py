from __future__ import annotations

import base64
import hashlib
import time
from collections.abc import Iterator
from importlib.resources import files

from markupsafe import Markup

from symtest import Report, Result, Session, Status
from symtest_explain import summary
from symtest_flags import Facts

from ._charts import timeline
from ._details import details
from ._tags import tag

_OPENED = 5
"""So many failures start unfolded."""


def page(report: Report, session: Session) -> str:
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    policy += f"; script-src 'sha256-{script_hash}'"
    results = sorted(report.results, key=lambda result: not result.status.fails_run)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width"),
        tag("title", f"{report.name}: {summary(report)}"),
        tag("style", Markup(style)),
    )
    when = time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(report.started))
    body = tag(
        "body",
        tag(
            "h1",
            tag("span.passed" if report.ok else "span.failed", "Passed" if report.ok else "Failed"),
            " ",
            report.name,
        ),
        tag("p.faint", f"{summary(report)}, started {when}"),
        [tag("p.failed", error) for error in report.errors],
        timeline(results),
        tag(
            "nav",
            tag("input", type="search", id="search", placeholder="Search names, tags and messages"),
            _filters(report),
            tag("span.faint", id="count"),
        ),
        tag("main", (_row(number, result, session) for number, result in enumerate(results))),
        tag("script", Markup(script)),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}"


def _filters(report: Report) -> Iterator[Markup]:
    for status in Status:
        if count := report.count(status):
            yield tag(
                f"label.{status}",
                tag("input", type="checkbox", value=status.value, checked=""),
                f"{count:,} {status}",
            )


def _row(number: int, result: Result, session: Session) -> Markup:
    case = result.case
    note = result.message or ", ".join(f"updated {label}" for label in result.updated)
    heading = tag(
        "summary",
        tag(f"b.{result.status}", "flaky" if result.flaky else result.status.value),
        tag("span.name", case.name, [tag("i", name) for name in case.tags]),
        tag("span.note.faint", note.partition("\n")[0][:200]),
        _against_history(result, session),
        tag("span.time", f"{result.duration:.2f} s"),
    )
    unfolded = "" if result.status.fails_run and number < _OPENED else None
    return tag(
        "details.test",
        heading,
        tag("div", details(result, session)),
        id=f"t{number}",
        data_key=session.key(case),
        data_status=result.status.value,
        open=unfolded,
    )


def _against_history(result: Result, session: Session) -> Markup:
    facts = Facts.of(session)
    if not (mean := facts.mean_seconds(result.case)):
        return tag("span")
    slow = result.duration > mean * facts.slow_factor
    return tag(
        "span.time.failed" if slow else "span.time.faint",
        f"{result.duration / mean:.1f} × {mean:.2f} s",
        title="against its mean time",
    )

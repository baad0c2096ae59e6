"""What unfolds under one test."""

from __future__ import annotations

import base64
from collections import Counter
from collections.abc import Iterator

from markupsafe import Markup

from symtest import (
    Attachment,
    Comparison,
    Excerpt,
    Failure,
    Outcome,
    Result,
    Session,
    Status,
    StepResult,
)
from symtest_explain import Evidence, listed, rerun_command, sides

from ._colours import coloured
from ._diff import diff_table
from ._entries import Entry
from ._plots import Gallery
from ._tags import more, tag

_PASSING_OUTPUT = 2000
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


def reason(result: Result) -> str:
    """For a verdict that no failure explains."""
    expectation = result.case.expected_failure or "no reason is given"
    if result.status is Status.XFAILED:
        return f"expected to fail: {expectation}"
    if result.status is Status.XPASSED:
        return f"{result.message}: {expectation}"
    if result.status is Status.SKIPPED:
        return f"skipped: {result.reason or 'no reason is given'}"
    return ", ".join(f"updated {label}" for label in result.updated)


def details(entry: Entry, session: Session, gallery: Gallery) -> Iterator[Markup]:
    result, case = entry.result, entry.result.case
    yield tag("p.faint", f"{case.location}  {case.description}".rstrip())
    if why := reason(result):
        yield tag(f"p.{result.status}", why)
    yield from (tag("p.warning", f"warning: {warning}") for warning in result.warnings)
    outcomes = (outcome for step in result.steps for outcome in step.outcomes)
    within_steps = [outcome.failure for outcome in outcomes if outcome.failure]
    yield from _steps(result, gallery)
    for failure in result.failures:
        if failure not in within_steps:
            yield from _failure(failure)
    yield from map(_attachment, result.attachments)
    yield tag(
        "p.rerun",
        tag("span.faint", "rerun: "),
        tag("code", rerun_command(case, session, stored=True)),
        tag("button", "Copy", type="button"),
        tag("a", "Link to this test", href=f"#{entry.address}"),
    )


def _steps(result: Result, gallery: Gallery) -> Iterator[Markup]:
    """Every attempt, in the order in which they ran."""
    steps = [*result.superseded, *result.steps]
    totals, counted = Counter(step.name for step in steps), Counter[str]()
    retried = {step.name for step in result.superseded}
    skips = {step.name: step.skip for step in result.case.steps if step.skip}
    limit = None if result.failures or result.superseded else _PASSING_OUTPUT
    for index, step in enumerate(steps):
        counted[step.name] += 1
        if len(steps) > 1 or step.status is Status.SKIPPED:
            attempt = f"attempt {counted[step.name]} of {totals[step.name]}"
            yield _heading(step, attempt if step.name in retried else "", skips.get(step.name))
        is_superseded = index < len(result.superseded)
        for outcome in step.outcomes:
            if outcome.output and (outcome.call.text or outcome.failure):
                yield from _output(outcome.output, limit)
            if is_superseded or outcome.failure in result.failures:
                yield from _outcome(outcome, gallery)


def _heading(step: StepResult, attempt: str, skip: str | None) -> Markup:
    if step.status is Status.SKIPPED:
        how = f"skipped: {skip}" if skip else "skipped"
    elif step.resumed:
        how = "resumed"
    else:
        seconds = step.attempts[-1].duration if attempt and step.attempts else step.duration
        how = ", ".join(filter(None, (attempt, step.status.value, f"{seconds:.2f} s")))
    return tag("h3", tag(f"span.{step.status}", step.name), " ", tag("span.faint", how))


def _output(output: Excerpt, limit: int | None) -> Iterator[Markup]:
    code = "" if output.exit_code is None else f"  exit code {output.exit_code}"
    yield tag("p", tag("code", f"$ {output.command}"), tag("span.faint", code))
    for name, text in (("stdout", output.stdout), ("stderr", output.stderr)):
        if limit and len(text) > limit:
            end = text[-limit:]
            end = end.partition("\n")[2] or end
            yield _block(name, f"[... {len(text) - len(end):,} more characters before this]\n{end}")
        elif text:
            yield _block(name, text)


def _block(kind: str, text: str) -> Markup:
    """It scrolls, so the keyboard must reach it."""
    return tag(f"pre.{kind}", coloured(text), tabindex=0)


def _outcome(outcome: Outcome, gallery: Gallery) -> Iterator[Markup]:
    if outcome.failure:
        yield from _failure(outcome.failure)
        if outcome.comparison:
            yield from _comparison(outcome.comparison, gallery)


def _failure(failure: Failure) -> Iterator[Markup]:
    place = f"{failure.location}: " if failure.location else ""
    yield tag("p.failure", place, coloured(failure.message))
    if failure.diff:
        yield from diff_table(failure.diff)


def _comparison(comparison: Comparison, gallery: Gallery) -> Iterator[Markup]:
    evidence = Evidence.of(comparison)
    if comparison.summary:
        yield tag("p.summary", comparison.summary)
    yield from gallery.plots(evidence)
    if comparison.diff:
        yield from diff_table(comparison.diff)
    differences, count = listed(comparison)
    if differences:
        heading = tag(
            "tr", [tag("th", name) for name in ("position", "baseline", "result", "kind")]
        )
        rows = [
            tag("tr", [tag("td", cell) for cell in (each.position, *sides(each), each.kind)])
            for each in differences
        ]
        yield tag("div.listed", tag("table", heading, rows), tabindex=0)
        yield more(count - len(rows), "differences")
    if evidence.command_output:
        yield _block("stdout", evidence.command_output)


def _attachment(attachment: Attachment) -> Markup:
    name, data, kind = attachment
    if kind == "text/plain":
        content = _block("stdout", data.decode(errors="replace"))
    elif kind in _PICTURES:
        content = tag("img", src=f"data:{kind};base64,{base64.b64encode(data).decode()}", alt=name)
    else:
        address = f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"
        content = tag("a", f"Download {len(data):,} bytes", download=name, href=address)
    return tag("figure", tag("figcaption.faint", name), content)

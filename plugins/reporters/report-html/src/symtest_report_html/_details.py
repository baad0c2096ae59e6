"""What unfolds under one test."""

from __future__ import annotations

import base64
import itertools
import re
from collections.abc import Iterator
from os.path import commonprefix

from markupsafe import Markup

from symtest import Attachment, Comparison, Excerpt, Failure, Result, Session
from symtest_explain import Evidence, rerun_command, visible

from ._charts import plots
from ._tags import tag

_DIFF_LINES = 1000
_PASSING_OUTPUT = 2000
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


def details(result: Result, session: Session) -> Iterator[Markup]:
    case = result.case
    yield tag("p.faint", f"{case.location}  {case.description}")
    yield from (tag("p.skipped", f"warning: {warning}") for warning in result.warnings)
    shown = []
    for step in result.steps:
        if len(result.steps) > 1 or step.attempts[1:]:
            tries = f", {len(step.attempts)} attempts" if step.attempts[1:] else ""
            how = "resumed" if step.resumed else f"{step.duration:.2f} s{tries}"
            yield tag("h3", tag(f"span.{step.status}", step.name), " ", tag("span.faint", how))
        for outcome in step.outcomes:
            if outcome.output and outcome.call.text:
                yield from _output(outcome.output, None if result.failures else _PASSING_OUTPUT)
            if outcome.failure and outcome.failure in result.failures:
                shown.append(outcome.failure)
                yield from _failure(outcome.failure)
                yield from _comparison(outcome.comparison or Comparison())
    for failure in result.failures:
        yield from () if failure in shown else _failure(failure)
    yield from map(_attachment, result.attachments)
    if result.status.fails_run:
        yield tag("p.faint", "rerun: ", tag("code", rerun_command(case, session)))


def _output(output: Excerpt, limit: int | None) -> Iterator[Markup]:
    code = "" if output.exit_code is None else f"  exit code {output.exit_code}"
    yield tag("p", tag("code", f"$ {output.command}"), tag("span.faint", code))
    for name, text in (("stdout", output.stdout), ("stderr", output.stderr)):
        if text:
            cut = f"[...]\n{text[-limit:]}" if limit and len(text) > limit else text
            yield tag(f"pre.{name}", cut.replace("\r\n", "\n"))


def _failure(failure: Failure) -> Iterator[Markup]:
    yield tag(
        "p.failure",
        f"{failure.location}: {failure.message}" if failure.location else failure.message,
    )
    if failure.diff:
        yield tag("table.diff", _side_by_side(failure.diff))


def _comparison(comparison: Comparison) -> Iterator[Markup]:
    if comparison.summary:
        yield tag("p", comparison.summary)
    if series := Evidence.of(comparison).series:
        yield plots(series)
    if comparison.diff:
        yield tag("table.diff", _side_by_side(comparison.diff))
    elif comparison.differences:
        heading = tag(
            "tr", [tag("th", name) for name in ("position", "baseline", "result", "kind")]
        )
        rows = [
            tag("tr", [tag("td", str(cell)[:400]) for cell in difference])
            for difference in comparison.differences
        ]
        yield tag("div.listed", tag("table", heading, rows))
    if output := Evidence.of(comparison).command_output:
        yield tag("pre", output)


def _side_by_side(diff: str) -> Iterator[Markup]:
    lines = diff.removesuffix("\n").split("\n")
    if len(lines) > 1 and lines[0].startswith("--- ") and lines[1].startswith("+++ "):
        yield tag("tr", [tag("th", line[4:], colspan=2) for line in lines[:2]])
        del lines[:2]
    numbers = [itertools.count(1), itertools.count(1)]
    for changed, group in itertools.groupby(
        lines[:_DIFF_LINES], lambda line: line[:1] in ("-", "+")
    ):
        run = list(group)
        sides = ([line[1:] for line in run if line[0] == mark] for mark in "-+")
        for old, new in itertools.zip_longest(*sides) if changed else ():
            yield tag(
                "tr", _cell("removed", old, new, numbers[0]), _cell("added", new, old, numbers[1])
            )
        for line in () if changed else run:
            if hunk := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
                numbers = [itertools.count(int(start)) for start in hunk.groups()]
            if line.startswith(" "):
                yield tag(
                    "tr", [[tag("td.number", next(side)), tag("td", line[1:])] for side in numbers]
                )
            else:
                yield tag("tr", tag("td.faint", line, colspan=4))
    if len(lines) > _DIFF_LINES:
        yield tag("tr", tag("td.faint", f"and {len(lines) - _DIFF_LINES:,} more lines", colspan=4))


def _cell(kind: str, text: str | None, other: str | None, numbers: Iterator[int]) -> list[Markup]:
    if text is None:
        return [tag("td.number"), tag("td")]
    text, other = visible(text), visible(other or "")
    start = len(commonprefix([text, other]))
    end = len(text) - len(commonprefix([text[start:][::-1], other[start:][::-1]]))
    return [
        tag("td.number", next(numbers)),
        tag(f"td.{kind}", text[:start], tag("mark", text[start:end]), text[end:]),
    ]


def _attachment(attachment: Attachment) -> Markup:
    name, data, kind = attachment
    if kind == "text/plain":
        content = tag("pre", data.decode(errors="replace").replace("\r\n", "\n"))
    elif kind in _PICTURES:
        content = tag("img", src=f"data:{kind};base64,{base64.b64encode(data).decode()}", alt=name)
    else:
        content = tag(
            "a",
            "download",
            download=name,
            href=f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}",
        )
    return tag("figure", tag("figcaption.faint", name), content)

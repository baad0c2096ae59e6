"""A runner's `results` as text or as a page. The dictionary may be a program's own work."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

from symtest_explain import printable, strict, write_report

from .results import Difference, channel_line

_Data = Mapping[str, Any]
_COUNTS = {
    "total": "Total Tests",
    "passed": "Passed",
    "failed": "Failed",
    "xfailed": "Expected failures",
    "xpassed": "Unexpected passes",
    "updated": "With baselines updated",
}
_FIELDS = {
    "description": "Description",
    "tags": "Tags",
    "xfail_reason": "Reason for the expected failure",
    "failure_kind": "Failure Kind",
    "message": "Message",
    "command": "Command",
    "return_code": "Return Code",
    "failed_step": "Failed Step",
    "baseline_updated": "Updated",
    "warnings": "Warnings",
}
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Test results</title>
<style>
:root {{ color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }}
pre {{ white-space: pre-wrap }}
details {{ border-left: 4px solid #d33; margin: .3em 0; padding-left: .6em }}
.passed {{ border-color: #2a4 }} .xfailed, .skipped {{ border-color: #c90 }}
</style>
<h1>Test results</h1>
<pre>{summary}</pre>
{tests}
</html>
"""


class ReportGenerator:
    def __init__(self, results: _Data, file_path: str | os.PathLike[str]) -> None:
        self.results = results
        self.file_path = file_path

    def generate_report(self) -> str:
        lines = [*_summary(self.results), ""]
        for detail in self.results["details"]:
            lines.append(_verdict(detail))
            if detail.get("status") == "passed":
                lines += _indented(_notes_on_a_pass(detail, self.results))
            else:
                lines += _indented(_explanation(detail, self.results))
        return _text(lines) + "\n"

    def save_report(self) -> None:
        write_report(Path(self.file_path), self.generate_report().encode())


def generate_html_report(results: _Data) -> str:
    tests = (
        f'<details class="{escape(printable(str(detail.get("status"))))}">'
        f"<summary>{_html([_verdict(detail)])}</summary>"
        f"<pre>{_html(_explanation(detail, results))}</pre></details>"
        for detail in results["details"]
    )
    return _PAGE.format(summary=_html(_summary(results)), tests="\n".join(tests))


def _text(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))


def _html(lines: Iterable[str]) -> str:
    return escape(_text(lines), quote=False)


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"    {part}" for line in lines for part in line.splitlines())


def _summary(results: _Data) -> Iterator[str]:
    for key, label in _COUNTS.items():
        if results.get(key) or key in ("total", "passed", "failed"):
            yield f"{label}: {results.get(key, 0)}"
    for error in results.get("errors", ()):
        yield f"Error: {error}"


def _verdict(detail: _Data) -> str:
    status = str(detail.get("status")).upper()
    flaky = ", flaky" if detail.get("flaky") else ""
    return f"{status:<8}{detail['name']} ({detail.get('duration') or 0:.2f}s{flaky})"


def _fields(detail: _Data, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        value = detail.get(key)
        if isinstance(value, list | tuple):
            value = ", ".join(map(str, value))
        if value not in (None, ""):
            yield f"{_FIELDS[key]}: {value}"


def _notes_on_a_pass(detail: _Data, results: _Data) -> Iterator[str]:
    yield from _fields(detail, ("description", "baseline_updated", "warnings"))
    yield from _passed_comparisons(detail, results)


def _explanation(detail: _Data, results: _Data) -> Iterator[str]:
    yield from _fields(detail, _FIELDS)
    if expected := detail.get("expected"):
        yield f"Expected: {json.dumps(strict(expected), ensure_ascii=False)}"
    for step in detail.get("step_results") or ():
        yield f"Step {step.get('step')}: {step.get('status')} {step.get('message') or ''}".rstrip()
    for comparison in detail.get("compare_failures") or ():
        yield from _comparison(comparison)
    yield from _passed_comparisons(detail, results)
    is_quiet = detail.get("status") == "xfailed" and detail.get("xfail_quiet")
    if detail.get("output") and not is_quiet:
        yield "Command Output:"
        yield from _indented([str(detail["output"])])
    if hint := detail.get("next_action_hint"):
        yield f"Next: {hint.get('command') or hint.get('action')}"


def _passed_comparisons(detail: _Data, results: _Data) -> Iterator[str]:
    if results.get("error_analysis_all"):
        for check in detail.get("assertion_results") or ():
            if check.get("passed") and (check.get("error_stats") or check.get("channels")):
                yield from _comparison(check)


def _comparison(comparison: _Data) -> Iterator[str]:
    yield "Comparison:"
    yield from _indented(_findings(comparison))


def _findings(comparison: _Data) -> Iterator[str]:
    named = {key: comparison.get(key) for key in ("baseline", "actual", "type", "error")}
    yield from _entries(named | (comparison.get("diff_summary") or {}))
    for each in comparison.get("differences") or ():
        sides = each.get("expected"), each.get("actual")
        yield str(Difference(each.get("position"), *sides, each.get("diff_type", "content")))
    if channels := comparison.get("channels"):
        yield "channels:"
        for channel in channels:
            figures = _entries(channel.get("stats") or {})
            extra = _entries({"extra_stats": channel.get("extra_stats")})
            yield from _indented([channel_line(channel), *_indented([*figures, *extra])])
    else:
        yield from _entries({"error_stats": comparison.get("error_stats")})
    yield from _entries({"command_output": comparison.get("command_output")})


def _entries(values: _Data) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield f"{name}:"
            yield from _indented(_entries(value))
        elif value is not None:
            yield f"{name}: {value:.6g}" if isinstance(value, float) else f"{name}: {value}"

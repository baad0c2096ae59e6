"""One comparison as text, JSON or a page."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from symtest import Comparison, SymtestError
from symtest_documents import display
from symtest_explain import Line, difference_lines, printable, strict

from ._request import Request

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<style>
:root {{ color-scheme: light dark; font: 14px/1.5 ui-monospace, monospace }}
div {{ white-space: pre-wrap }} .headline {{ font-weight: bold; margin: 1em 0 }}
.faint {{ opacity: .6 }}
.removed {{ background: #f003 }} .added {{ background: #0c03 }}
</style>
{body}
</html>"""


def _lines(baseline: Path, actual: Path, comparison: Comparison) -> Iterator[Line]:
    verdict = "matches" if comparison.identical else "differs from"
    yield Line(printable(f"{display(actual)} {verdict} {display(baseline)}"), "headline")
    yield from difference_lines(comparison)
    details = comparison.details
    if "similarity" in details:
        yield Line(f"  similarity: {details['similarity']:.4f}")
    if "mean_abs_error" in (statistics := details.get("error_stats") or {}):
        yield from (Line(printable(f"  {key}: {value}")) for key, value in statistics.items())


def as_text(baseline: Path, actual: Path, comparison: Comparison) -> str:
    return "\n".join(line.text for line in _lines(baseline, actual, comparison))


def as_html(baseline: Path, actual: Path, comparison: Comparison) -> str:
    from html import escape

    lines = list(_lines(baseline, actual, comparison))
    body = "\n".join(f'<div class="{style}">{escape(text)}</div>' for text, style in lines)
    return _PAGE.format(title=escape(lines[0].text), body=body)


def as_json(
    baseline: Path,
    actual: Path,
    request: Request | None,
    comparison: Comparison,
    error: SymtestError | None,
) -> str:
    def bound(name: str) -> int | None:
        value = getattr(request and request.comparator, name, None)
        return value - 1 if value else 0 if name.startswith("start") else None

    details = comparison.details
    statistics = details.get("error_stats") or {}
    report = {
        "file1": str(baseline),
        "file2": str(actual),
        "file1_size": baseline.stat().st_size if baseline.exists() else None,
        "file2_size": actual.stat().st_size if actual.exists() else None,
        "range": {
            name: bound(name) for name in ("start_line", "end_line", "start_column", "end_column")
        },
        "identical": comparison.identical and not error,
        "error": error and str(error),
        "truncated": comparison.count > len(comparison.differences),
        "total_differences": comparison.count,
        "summary": comparison.summary,
        "differences": [
            {"position": position, "expected": old, "actual": new, "diff_type": kind}
            for position, old, new, kind in comparison.differences
        ],
        "similarity": details.get("similarity"),
        "command_output": details.get("command_output"),
        "error_stats": statistics if "mean_abs_error" in statistics else None,
        "channels": details.get("channels", []),
    }
    return json.dumps(strict(report), indent=2)

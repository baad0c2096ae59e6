"""One comparison as text, JSON or a page."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from symtest import Comparison, SymtestError
from symtest_comparing import Request
from symtest_documents import display
from symtest_explain import Evidence, Line, difference_lines, inert, printable, strict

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
    evidence = Evidence.of(comparison)
    if evidence.similarity is not None:
        yield Line(f"  similarity: {evidence.similarity:.4f}")
    for key, value in (evidence.full_statistics or {}).items():
        yield Line(printable(f"  {key}: {value}"))


def as_text(baseline: Path, actual: Path, comparison: Comparison) -> str:
    return "\n".join(inert(line.text) for line in _lines(baseline, actual, comparison))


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

    evidence = Evidence.of(comparison)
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
        "similarity": evidence.similarity,
        "command_output": evidence.command_output,
        "error_stats": evidence.full_statistics,
        "channels": evidence.channels or [],
    }
    return json.dumps(strict(report), indent=2)

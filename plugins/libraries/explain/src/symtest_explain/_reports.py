"""What every report needs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symtest import Report, Session, Status
from symtest_documents import display
from symtest_flags import is_unchanged


def summary(report: Report) -> str:
    counts = Counter(result.status for result in report.results if not is_unchanged(result))
    words = {Status.TIMEOUT: "timed out", Status.ERROR: "in error"}
    parts = [f"{counts[status]} {words.get(status, status)}" for status in Status if counts[status]]
    if unchanged := len(report.results) - counts.total():
        parts.append(f"{unchanged} unchanged")
    notes = {
        "flaky": sum(result.flaky for result in report.results),
        "with baselines updated": sum(bool(result.updated) for result in report.results),
    }
    aside = ", ".join(f"{count} {note}" for note, count in notes.items() if count)
    verdicts = (", ".join(parts) or "no tests ran") + (f" ({aside})" if aside else "")
    return f"{verdicts} in {report.duration:.2f} s"


def report_path(session: Session, option: str) -> Path | None:
    """Where the user asked for a report, if anywhere."""
    given = session.option(option)
    return session.workspace / given if given else None


def write_report(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, display(path)) from None


def strict(value: Any) -> Any:
    """The same data as strict JSON can hold it: NaN, infinities and unknown types become text."""
    if isinstance(value, Mapping):
        return {str(key): strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if hasattr(value, "tolist"):
        return strict(value.tolist())
    return value if value is None or isinstance(value, str | int) else str(value)

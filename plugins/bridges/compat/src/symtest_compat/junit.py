"""A runner's `results` as JUnit XML."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from symtest import Status
from symtest_explain import write_report
from symtest_junit import Row, render

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'


def write_junit_xml(
    results: Mapping[str, Any],
    filepath: str | os.PathLike[str],
    suite_name: str | None = None,
    classname: str | None = None,
    *,
    testsuites: bool = False,
) -> None:
    """The root is the `testsuite`, unless `testsuites` asks for that element around it."""
    name = suite_name or "symtest"
    rows = [_row(detail, classname or name) for detail in results["details"]]
    # Otherwise a CI server would show a run with a failed teardown as green.
    rows += [Row("(run)", name, 0, Status.ERROR, str(each)) for each in results.get("errors", ())]
    content = render(name, rows, time.time(), sum(row.seconds for row in rows))
    if not testsuites:
        (suite,) = ElementTree.fromstring(content)
        content = _DECLARATION + ElementTree.tostring(suite, encoding="unicode").encode()
    write_report(Path(filepath), content)


def _row(detail: Mapping[str, Any], classname: str) -> Row:
    status, message = _status(detail), str(detail.get("message") or "")
    reason = detail.get("xfail_reason") if status is Status.XFAILED else None
    return Row(
        str(detail["name"]),
        classname,
        detail.get("duration") or 0,
        status,
        reason or message,
        detail.get("failure_kind") or "",
        explanation=message,
        stdout=str(detail.get("output") or ""),
    )


def _status(detail: Mapping[str, Any]) -> Status:
    status = detail.get("status")
    if status == "failed" and detail.get("failure_kind") == "execution_error":
        return Status.ERROR
    return next((each for each in Status if each == status), Status.ERROR)

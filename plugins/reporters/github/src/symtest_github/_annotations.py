"""Workflow commands, which put each failure at its line."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from symtest import Report, Session
from symtest_explain import Cause, explain_text, failing_place, printable
from symtest_flags import Flags

_MESSAGE = {ord(mark): f"%{ord(mark):02X}" for mark in "%\r\n"}
_PROPERTY = _MESSAGE | {ord(mark): f"%{ord(mark):02X}" for mark in ":,"}
_LONGEST = 4000


def annotate(report: Report, causes: Sequence[Cause], session: Session) -> None:
    """GitHub shows only the first ten, so the run's errors and one test of each cause lead."""
    root = session.environment.get("GITHUB_WORKSPACE") or "."
    stream = sys.stderr if Flags.of(session).stdout_is_taken else sys.stdout
    for error in report.errors:
        print(f"::error::{printable(str(error)).translate(_MESSAGE)}", file=stream)
    others = (result for cause in causes for result in cause.results[1:])
    for result in (*(cause.results[0] for cause in causes), *others):
        path, line = failing_place(result)
        properties = {
            "file": printable(_from(root, path)),
            "line": str(line or 1),
            "title": printable(result.case.name),
        }
        written = ",".join(f"{key}={text.translate(_PROPERTY)}" for key, text in properties.items())
        message = explain_text(result)
        if len(message) > _LONGEST:
            message = f"{message[:_LONGEST]}\n... and {len(message) - _LONGEST:,} more characters"
        print(f"::error {written}::{message.translate(_MESSAGE)}", file=stream)


def _from(root: str, path: str) -> str:
    try:
        return os.path.relpath(path, root).replace(os.sep, "/")
    except ValueError:
        return path  # It is on another drive.

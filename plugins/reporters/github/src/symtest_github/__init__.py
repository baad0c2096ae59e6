"""Failures as annotations under GitHub Actions."""

from __future__ import annotations

import os
import sys

from symtest import Location, Report, Reporter, Session
from symtest_explain import explain_text, printable
from symtest_flags import Flags

__all__ = ["Annotations"]

_MESSAGE = {ord(mark): f"%{ord(mark):02X}" for mark in "%\r\n"}
_PROPERTY = _MESSAGE | {ord(mark): f"%{ord(mark):02X}" for mark in ":,"}
_LONGEST = 4000


class Annotations(Reporter):
    def finish(self, session: Session, report: Report) -> None:
        if session.environment.get("GITHUB_ACTIONS") != "true":
            return
        root = session.environment.get("GITHUB_WORKSPACE") or "."
        stream = sys.stderr if Flags.of(session).stdout_is_taken else sys.stdout
        for result in report.results:
            if result.status.fails_run:
                places = (failure.location for failure in result.failures)
                place: Location = next(filter(None, places), result.case.location)
                properties = {
                    "file": printable(os.path.relpath(place.path, root)),
                    "line": str(place.line or 1),
                    "title": printable(result.case.name),
                }
                written = ",".join(
                    f"{key}={text.translate(_PROPERTY)}" for key, text in properties.items()
                )
                print(
                    f"::error {written}::{explain_text(result)[:_LONGEST].translate(_MESSAGE)}",
                    file=stream,
                )
        for error in report.errors:
            print(f"::error::{printable(str(error)).translate(_MESSAGE)}", file=stream)

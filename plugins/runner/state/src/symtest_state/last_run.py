"""Each test's latest verdict, in `.symtest/last_run.json`.

Version 1 is symtest-cli's `{ID: {"status": ...}}`, with `duration` and `failure` added. It has no
marker, since any key may be a test's name; a later version takes a new file name.
"""

from __future__ import annotations

import contextlib
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from symtest import Case, Report, Selector, Session, Status, Suite, hookimpl
from symtest_documents import state_folder
from symtest_explain import explain_text

from . import _store

_FAILURE_CHARACTERS = 2000
_FAILURES = ("failed", "timeout", "xpassed")


def _is_sound(data: Any) -> bool:
    return all(isinstance(entry["status"], str) for entry in data.values())


def last_verdicts(session: Session) -> dict[str, dict[str, Any]]:
    return _store.read(session.workspace / ".symtest/last_run.json", session, _is_sound)


class LastFailed(Selector):
    order = -10

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--last-failed", action="store_true", help="only what failed, if anything did"
        )

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        if not suite.session.option("last_failed") or suite.session.option("test_case"):
            return cases
        known = last_verdicts(suite.session)
        return [
            case for case in cases if known.get(case.id, {}).get("status") in _FAILURES
        ] or cases

    def describe(self, session: Session) -> str:
        return "--last-failed" if session.option("last_failed") else ""


@hookimpl
def symtest_finish(session: Session, report: Report) -> None:
    def change(known: _store.Data) -> _store.Data:
        latest: _store.Data = {}
        for result in report.results:
            # Neither a namesake's pass nor a skip clears a failure.
            earlier = latest.get(key := result.case.id) or (
                result.status is Status.SKIPPED and known.get(key)
            )
            if not earlier or earlier["status"] not in _FAILURES:
                status = "failed" if result.status is Status.ERROR else result.status.value
                latest[key] = {"status": status, "duration": round(result.duration, 3)}
                if result.status.fails_run:
                    latest[key]["failure"] = explain_text(result)[:_FAILURE_CHARACTERS]
        return known | latest

    if report.results and not session.option("forgetful"):
        with contextlib.suppress(OSError):
            state_folder(session.workspace)
        _store.update(
            session.workspace / ".symtest/last_run.json", session, _is_sound, change, durable=False
        )

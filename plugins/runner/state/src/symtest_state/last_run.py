"""Each test's latest verdict, in `.symtest/last_run.json`.

Version 1 is symtest-cli's `{ID: {"status": ...}}`, with `duration` and `failure` added. Version 2
adds `keys` to an entry, which is its only marker, since any name at the top may be a test's.
"""

import contextlib
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from symtest import Case, Report, Result, Selector, Session, Status, Suite, hookimpl
from symtest_documents import state_folder, state_path
from symtest_explain import explain_text
from symtest_flags import Facts, Flags, is_unchanged
from symtest_select import names_asked

from . import _entries, _store
from ._entries import Entry

_FAILURE_CHARACTERS = 2000
_FAILURES = ("failed", "timeout", "xpassed")


class Verdict(NamedTuple):
    status: str = ""
    duration: float | None = None
    failure: str = ""


def _path(session: Session) -> Path:
    return state_path(session.workspace, "last_run.json")


def _is_sound(data: Any) -> bool:
    return all(isinstance(entry["status"], str) for entry in _entries.all_entries(data))


def last_verdicts(session: Session) -> Callable[[Case], Verdict]:
    known = _store.read(_path(session), session, _is_sound)

    def verdict(case: Case) -> Verdict:
        entry = _entries.find(known, case.id, session.key(case)) or {}
        return Verdict(**{name: entry[name] for name in Verdict._fields if name in entry})

    return verdict


def has_failed(session: Session) -> Callable[[Case], bool]:
    verdict = last_verdicts(session)
    return lambda case: verdict(case).status in _FAILURES


class LastFailed(Selector):
    order = -10

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--last-failed", action="store_true", help="only what failed, if anything did"
        )

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        session = suite.session
        if not session.option("last_failed") or names_asked(session):
            return cases
        Facts.of(session).picks_tests = True
        verdict = last_verdicts(session)
        # Namesakes in one source go together, since an edit may have changed their numbers.
        failed = {(case.source, case.id) for case in cases if verdict(case).status in _FAILURES}
        return [case for case in cases if (case.source, case.id) in failed] or cases

    def describe(self, session: Session) -> str:
        return "--last-failed" if session.option("last_failed") else ""


@hookimpl
def symtest_finish(session: Session, report: Report) -> None:
    def change(known: _store.Data) -> _store.Data:
        entries = dict(known)
        failed_now = set()
        for result in report.results:
            test_id, key = result.case.id, session.key(result.case)
            earlier = _entries.find(entries, test_id, key)
            # Neither a skip nor another repeat's pass clears a failure.
            is_skip = result.status is Status.SKIPPED
            if is_unchanged(result):
                continue
            if key in failed_now or (is_skip and earlier and earlier["status"] in _FAILURES):
                continue
            _entries.put(entries, test_id, key, _entry(result), _worst)
            if result.status.fails_run:
                failed_now.add(key)
        return entries

    if report.results and not Flags.of(session).forgetful:
        with contextlib.suppress(OSError):
            state_folder(session.workspace)
        _store.update(_path(session), session, _is_sound, change, durable=False)


def _entry(result: Result) -> Entry:
    status = "failed" if result.status is Status.ERROR else result.status.value
    entry = {"status": status, "duration": round(result.duration, 3)}
    if result.status.fails_run:
        entry["failure"] = explain_text(result)[:_FAILURE_CHARACTERS]
    return entry


def _worst(entries: list[Entry]) -> Entry:
    failures = [entry for entry in entries if entry["status"] in _FAILURES]
    return {"status": (failures or entries)[0]["status"]}

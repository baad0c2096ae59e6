"""Run times of passing tests, in `HISTORY_DIR/history.json`.

It is marked as version 1, which symtest-cli reads and writes. Our entries add `keys` to that,
and `recent_durations`, `last_cpu_seconds` and `last_peak_memory_mb`.
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import Case, Location, Problem, Report, Result, Session, Status, SymtestError, hookimpl
from symtest_documents import display
from symtest_flags import Facts, Flags, Usage

from . import _entries, _store
from ._entries import Entry

VERSION = 1
_RECENT = 9


def _is_sound(data: Any) -> bool:
    return data.get("version", VERSION) > VERSION or all(
        entry["avg_duration"] >= 0 and entry["run_count"] >= 0 and min(_recent(entry)) >= 0
        for entry in _entries.all_entries(data["cases"])
    )


def _recent(entry: Entry) -> list[float]:
    """An entry that another version wrote has only a mean."""
    return list(entry.get("recent_durations") or [entry["avg_duration"]])


def _path(session: Session) -> Path | None:
    folder = Flags.of(session).history_dir
    return session.workspace / folder / "history.json" if folder else None


def mean_seconds(session: Session) -> Callable[[Case], float | None]:
    """Gives a test's mean time, which none has without `--history-dir`."""
    return _means(_reader(session))


def _means(entry_of: Callable[[Case], Entry | None]) -> Callable[[Case], float | None]:
    return lambda case: entry["avg_duration"] if (entry := entry_of(case)) else None


def _reader(session: Session) -> Callable[[Case], Entry | None]:
    if not (path := _path(session)):
        return lambda case: None
    data = _store.read(path, session, _is_sound)
    if data.get("version", VERSION) > VERSION:
        raise SymtestError("written by a newer symtest", Location(display(path)))
    return lambda case: _entries.find(data.get("cases", {}), case.id, session.key(case))


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--update-history", action="store_true", help="first forget the times of these tests")
    add("--regression-threshold", type=float, metavar="X", help="warn above X times the mean (1.5)")


@hookimpl
def symtest_plan(session: Session, cases: list[Case]) -> None:
    facts, entry_of = Facts.of(session), _reader(session)
    facts.mean_seconds = _means(entry_of)
    facts.recent_seconds = lambda case: _recent(entry) if (entry := entry_of(case)) else ()
    facts.slow_factor = session.option("regression_threshold", facts.slow_factor)


@hookimpl(wrapper=True)
def symtest_settle(session: Session, result: Result) -> Generator[None, Result | None, Result]:
    result = (yield) or result
    facts = Facts.of(session)
    mean = facts.mean_seconds(result.case)
    if (
        not mean
        or not _counts(result)
        or session.option("update_history")
        or result.duration <= facts.slow_factor * mean
    ):
        return result
    message = f"{result.duration / mean:.1f} times slower than its mean of {mean:.3g} s"
    return replace(result, warnings=(*result.warnings, Problem(message, result.case.location)))


def _counts(result: Result) -> bool:
    return result.status is Status.PASSED and not any(step.resumed for step in result.steps)


@hookimpl
def symtest_finish(session: Session, report: Report) -> None:
    # A shard that changed the history would change how the next shard splits the suite.
    if not Flags.of(session).forgetful and not Facts.of(session).shard:
        _record(session, report.results)


def _record(session: Session, results: Sequence[Result]) -> None:
    def change(known: _store.Data) -> _store.Data:
        entries = dict(known.get("cases", {}))
        if session.option("update_history"):
            for result in results:
                _entries.forget(entries, result.case.id, session.key(result.case), _slowest)
        for result in filter(_counts, results):
            test_id, key = result.case.id, session.key(result.case)
            entry = _with_run(_entries.find(entries, test_id, key), result)
            _entries.put(entries, test_id, key, entry, _slowest)
        return known | {"version": VERSION, "cases": entries}

    if path := _path(session):
        _store.update(path, session, _is_sound, change)


def _with_run(entry: Entry | None, result: Result) -> Entry:
    seconds, usage = result.duration, Usage.of(result)
    recent = [*(_recent(entry) if entry else ()), seconds][-_RECENT:]
    entry = entry or {"avg_duration": 0, "run_count": 0}
    count, mean = entry["run_count"] + 1, entry["avg_duration"]
    mean += (seconds - mean) / count
    return entry | {
        "avg_duration": mean,
        "last_duration": seconds,
        "run_count": count,
        "recent_durations": recent,
        "last_cpu_seconds": usage.cpu_seconds,
        "last_peak_memory_mb": usage.peak_memory_mb,
    }


def _slowest(entries: list[Entry]) -> Entry:
    """For readers that know only ids: the slowest test stands for them all."""
    return max(entries, key=lambda entry: entry["avg_duration"])

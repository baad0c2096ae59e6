"""Run times of passing tests, in `HISTORY_DIR/history.json`, version 1 as symtest-cli writes it."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Generator, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import Case, Location, Problem, Report, Result, Session, Status, SymtestError, hookimpl
from symtest_documents import display

from . import _store

VERSION = 1


def _is_sound(data: Any) -> bool:
    return data.get("version", VERSION) > VERSION or all(
        entry["avg_duration"] >= 0 and entry["run_count"] >= 0 for entry in data["cases"].values()
    )


def _path(session: Session) -> Path | None:
    folder = session.option("history_dir")
    return session.workspace / folder / "history.json" if folder else None


def averages(session: Session) -> dict[str, float]:
    """Each test's mean time in seconds; empty without `--history-dir`."""
    if not (path := _path(session)):
        return {}
    data = _store.read(path, session, _is_sound)
    if data.get("version", VERSION) > VERSION:
        raise SymtestError("written by a newer symtest", Location(display(path)))
    return {name: entry["avg_duration"] for name, entry in data.get("cases", {}).items()}


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--update-history", action="store_true", help="first forget the times of these tests")
    add("--regression-threshold", type=float, metavar="X", help="warn above X times the mean (1.5)")


@hookimpl
def symtest_plan(session: Session, cases: list[Case]) -> None:
    session.options.average_seconds = averages(session)


@hookimpl(wrapper=True)
def symtest_settle(session: Session, result: Result) -> Generator[None, Result | None, Result]:
    result = (yield) or result
    mean = session.option("average_seconds", {}).get(result.case.id)
    limit = session.option("regression_threshold", 1.5)
    if (
        not mean
        or not _counts(result)
        or session.option("update_history")
        or result.duration <= limit * mean
    ):
        return result
    message = f"{result.duration / mean:.1f} times slower than its mean of {mean:.3g} s"
    return replace(result, warnings=(*result.warnings, Problem(message, result.case.location)))


def _counts(result: Result) -> bool:
    return result.status is Status.PASSED and not any(step.resumed for step in result.steps)


@hookimpl
def symtest_finish(session: Session, report: Report) -> None:
    # A shard that changed the history would change how the next shard splits the suite.
    if not session.option("forgetful") and not session.option("shard"):
        record(session, report.results)


def record(session: Session, results: Iterable[Result]) -> None:
    results = list(results)

    def change(known: _store.Data) -> _store.Data:
        cases = dict(known.get("cases", {}))
        for result in results if session.option("update_history") else ():
            cases.pop(result.case.id, None)
        for result in filter(_counts, results):
            entry = cases.get(result.case.id, {"avg_duration": 0, "run_count": 0})
            count, mean = entry["run_count"] + 1, entry["avg_duration"]
            mean += (result.duration - mean) / count
            cases[result.case.id] = entry | {
                "avg_duration": mean,
                "last_duration": result.duration,
                "run_count": count,
            }
        return known | {"version": VERSION, "cases": cases}

    if path := _path(session):
        _store.update(path, session, _is_sound, change)

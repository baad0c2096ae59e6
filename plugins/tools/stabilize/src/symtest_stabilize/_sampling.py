"""Running tests, and keeping what each check saw."""

from __future__ import annotations

import shutil
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from symtest import Call, Case, Comparator, Context, Failed, Session, hookimpl
from symtest_steps import Check
from symtest_steps.checking import Checking
from symtest_steps.compare import check_of

MAX_TEXT_BYTES = 16 * 2**20


class Sample(NamedTuple):
    failure: str
    """Empty if the check passed."""
    seen: Path | int | None
    """For a file, a copy that has been through the check's filters."""
    differences: frozenset[str]


@dataclass
class Watched:
    """One check of one test, over all runs."""

    case: Case
    call: Call
    """As it was loaded."""
    number: int
    """Of the call among all the test's calls, which no edit of a check changes."""
    check: Check | None
    """None if it is not the shared step, and so cannot be cured."""
    comparator: Comparator | None = None
    takes_filters: bool = True
    samples: list[Sample] = field(default_factory=list)


def all_calls(case: Case) -> list[Call]:
    """Those of skipped steps too."""
    return [*case.prepare, *(call for step in case.steps for call in step.calls)]


def _numbers(case: Case) -> dict[int, int]:
    """By identity, since a YAML alias makes calls that are equal, down to their line."""
    return {id(call): number for number, call in enumerate(all_calls(case))}


class Sampler:
    """A check that fails does not stop its test here, so that later checks are seen too."""

    def __init__(self, keeper: Session) -> None:
        self.watched: dict[object, Watched] = {}
        self._keeper = keeper

    @hookimpl(wrapper=True)
    def symtest_perform(self, context: Context, call: Call) -> Generator[None, Any, Any]:
        in_progress: list[Call] = context.state(self, list)
        if in_progress or not call.check or not context.call:
            return (yield)
        subjects: list[Path | int] = []

        def note(subject: Path | int) -> Path | int:
            subjects.append(subject)
            return subject

        in_progress.append(call)
        context.observer, failure = note, ""
        try:
            yield
        except Failed as failed:
            failure = str(failed).partition("\n")[0]
        finally:
            in_progress.clear()
        check = check_of(call, context)
        number = context.state(__name__, lambda: _numbers(context.case))[id(context.call)]
        key = context.session.key(context.case), number
        watched = self.watched.setdefault(key, Watched(context.case, context.call, number, check))
        found = context.comparison.differences if context.comparison else ()
        places = frozenset(f"{each.position} is {each.actual!r}" for each in found)
        seen = self._kept(subjects, watched, check, context)
        watched.samples.append(Sample(failure, seen, places))
        return True

    def _kept(
        self, subjects: list[Path | int], watched: Watched, check: Check | None, context: Context
    ) -> Path | int | None:
        files = [subject for subject in subjects if isinstance(subject, Path)]
        if not files:
            return subjects[0] if subjects else None
        if any(file.is_dir() or not file.exists() for file in files):
            return None
        if check is None:
            return Path(shutil.copyfile(files[0], self._keeper.new_path(files[0].suffix)))
        checking = Checking(check, context)
        if request := checking.request():
            watched.comparator = request.comparator
            watched.takes_filters = request.takes_filters
            files = [request.content(request.actual, context)]
        # A stream has no extension of its own, and a comparator may go by that.
        copy = self._keeper.new_path(files[0].suffix or checking.baseline.suffix)
        if request and not request.comparator.compares_lines:
            return Path(shutil.copyfile(files[0], copy))
        if sum(file.stat().st_size for file in files) > MAX_TEXT_BYTES:
            return None
        if request:
            filtered = checking.actual().read_from(files[0]).file(None, request.encoding)
            return Path(shutil.copyfile(filtered, copy))
        copy.write_bytes(checking.actual().text().encode(errors="surrogateescape"))
        return copy

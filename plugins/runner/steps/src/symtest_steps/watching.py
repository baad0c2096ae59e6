"""Watching the files of a test's checks, from before the run until the test ends."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symtest import Case, Context
from symtest_flags import Flags

from ._agreement import Agreement
from ._files import Files
from ._leftovers import Leftovers, Stamps, settled_stamps
from ._originals import Ignores, Originals
from ._paths import identity, upwards
from ._snapshots import Stamp, signature


class _AtTheStart(NamedTuple):
    """A case's trait: its files as they were before any test of the run."""

    actual: Stamps
    expected: dict[str, str]


def noting_the_start(case: Case, files: Files, *, updating: bool) -> Case:
    def is_shared(baseline: str) -> bool:
        """Then the run itself may update it, for another test."""
        return not set(case.needs.locks).isdisjoint(upwards(identity(baseline)))

    # What a test depends on may make its files for it, and no other test may.
    if case.needs.depends_on and files.actual:
        start = _AtTheStart(settled_stamps(files.actual), {})
    elif files.expected and not case.needs.depends_on:
        own = (path for path in files.expected if not (updating and is_shared(path)))
        start = _AtTheStart({}, {path: signature(path) for path in own})
    else:
        return case
    return replace(case, traits=(start, *case.traits))


def with_a_start_at(case: Case, time_ns: int) -> Case:
    """For a test whose dependencies began then, in other runs. An older file is none of theirs."""
    stamps = {path: Stamp.of(path) for path in Files.of(case).actual}
    old: Stamps = {p: s for p, s in stamps.items() if s and max(s.modified, s.changed) < time_ns}
    return replace(case, traits=(_AtTheStart(old, {}), *case.traits))


def without_the_start(case: Case) -> Case:
    """For running it again after the run itself has updated its baselines."""
    return replace(case, traits=tuple(t for t in case.traits if not isinstance(t, _AtTheStart)))


class Watch:
    def __init__(self, files: Files, context: Context) -> None:
        self._context = context
        start = context.case.trait(_AtTheStart) or _AtTheStart({}, {})
        stale: Stamps = {}
        # Steps that are resumed wrote their files in an earlier run.
        if files.actual and not Flags.of(context.session).resume:
            stale = start.actual if context.case.needs.depends_on else settled_stamps(files.actual)
        self._leftovers = Leftovers(files.actual, stale, context)
        self._originals = Originals(files.expected, context)
        self._originals.warn_of_earlier_writes(start.expected)
        self._agreement = Agreement(context)

    @classmethod
    def start(cls, files: Files, context: Context) -> None:
        context.defer(context.state(cls, lambda: cls(files, context))._finish)

    @classmethod
    def of(cls, context: Context) -> "Watch | None":
        """None for a test that checks no lasting file."""
        return context.state(cls, lambda: None)

    def before_command(self) -> None:
        if self._leftovers.is_retry():
            self._agreement = Agreement(self._context)
        self._leftovers.before_command()

    def before_check(self, actual: Path, baseline: Path, ignores: Ignores) -> None:
        self._leftovers.before_check(actual)
        if (path := os.path.normpath(baseline)) in self._originals:
            self._originals.before_check(path, ignores)

    def after_check(self, actual: Path, baseline: Path, *, matched: bool) -> None:
        if (path := os.path.normpath(baseline)) in self._originals:
            self._agreement.note(actual, path, matched=matched)

    def _finish(self) -> None:
        self._originals.finish()
        self._agreement.require()

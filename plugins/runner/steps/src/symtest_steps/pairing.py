"""A test that runs twice, so that the results of its reference run stand in for its baselines."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from symtest import Context, Failed, Location, Status

from ._freshness import Before


class Position(NamedTuple):
    """Of a check in its case. It is the same in both runs, whatever the variables are."""

    location: Location
    step: int
    call: int
    turn: int
    """One call may make several checks."""


class Kept(NamedTuple):
    baseline: Path
    actual: Path | None = None
    """The file or folder that it was made of, if it was."""


class Pairing:
    """One of the two runs. Whoever starts it calls `begin`, and then `note_files`."""

    def __init__(self, context: Context, folder: Path, kept: dict[Position, Kept] | None) -> None:
        self.is_reference = kept is None
        self.kept = kept or {}
        self.compared: set[Position] = set()
        self.seconds_of_checks = 0.0
        """Keeping a result and comparing it take different times, and neither is the program's."""
        self._context = context
        self._folder = folder
        self._before: Before | None = None
        self._attempt: object = None
        self._turns: dict[int, int] = {}

    @classmethod
    def begin(
        cls, context: Context, folder: Path, kept: dict[Position, Kept] | None = None
    ) -> "Pairing":
        """The reference run keeps its results in `folder`. The other is given what was `kept`."""
        return context.state(cls, lambda: cls(context, folder, kept))

    @classmethod
    def of(cls, context: Context) -> "Pairing | None":
        return context.state(cls, lambda: None)

    def note_files(self) -> None:
        """Once the working folder is ready. What it holds now is no result of this run."""
        judged = (each.actual for each in self.kept.values() if each.actual)
        self._before = Before(judged, self._context)
        if self.is_reference:
            self._before.save(self._folder)

    def put_back(self) -> None:
        """After the reference run: leave the files that it judged as it found them."""
        if self._before:
            self._before.put_back()

    @contextmanager
    def checking(self) -> Iterator[None]:
        clock = time.monotonic()
        try:
            yield
        finally:
            self.seconds_of_checks += time.monotonic() - clock

    def new_baseline(self, name: str, actual: Path | None = None) -> Path:
        """In the reference run: where the check in progress must put its result."""
        baseline = Path(tempfile.mkdtemp(dir=self._folder), name or "baseline")
        self.kept[self._position()] = Kept(baseline, actual)
        return baseline

    def baseline(self) -> Path:
        """In the other run: what the check in progress is compared with."""
        if not (kept := self.kept.get(position := self._position())):
            message = "the reference run did not make this check, so there is nothing to compare"
            raise Failed(message, kind="reference", status=Status.ERROR, fault=True)
        self.compared.add(position)
        return kept.baseline

    def _position(self) -> Position:
        context = self._context
        if self._attempt is not context.outcomes:  # Each attempt at a step has a list of its own.
            self._attempt, self._turns = context.outcomes, {}
        call = len(context.outcomes)
        self._turns[call] = self._turns.get(call, 0) + 1
        holds = (any(each is context.call for each in step.calls) for step in context.case.steps)
        step = next((index for index, has_it in enumerate(holds) if has_it), -1)
        return Position(context.location, step, call, self._turns[call])

    def require_written(self, name: str, actual: Path, entries: Sequence[str]) -> None:
        """Raises Failed for what an earlier run has left. `entries` are those of a folder."""
        assert self._before, "note_files comes before any check"
        if stale := self._before.stale(actual, entries):
            shown = Path(name, stale[0].relative_to(actual)).as_posix()
            side = "reference" if self.is_reference else "new"
            raise Failed(f"{shown} was not written by the {side} run", kind="file_compare")

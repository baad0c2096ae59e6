"""A test that runs twice, so that the results of its reference run stand in for its baselines."""

import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from symtest import Context, Failed, Location, Status

from ._files import Files, outputs
from ._snapshots import CLOCK_TICK_NS, Stamp, stamps_below
from ._subjects import Outputs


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
        self._before: dict[str, Stamp] = {}
        self._begun_ns = 0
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
        case, folder = self._context.case, str(self._context.folder)
        roots = {*Files.of(case).actual, *(str(k.actual) for k in self.kept.values() if k.actual)}
        if case.folder is None or folder in outputs(case):
            roots.add(folder)
        self._before = {
            path: stamp for root in roots for path, stamp in stamps_below(root) if stamp.is_file
        }
        if not all(stamp.is_settled for stamp in self._before.values()):
            self._context.session.sleep(CLOCK_TICK_NS / 1e9)
        self._begun_ns = time.time_ns()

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

    def require_written(self, name: str, actual: Path, entries: Iterable[str]) -> None:
        """Raises Failed for what an earlier run has left. `entries` are those of a folder."""
        if not actual.is_dir():
            stale = [name] if self._is_stale(actual) else []
        else:
            files = [entry for entry in entries if _is_plain_file(actual / entry)]
            stale = [f"{name}/{entry}" for entry in files if self._is_stale(actual / entry)]
            # Both runs start from the same copies there, and some may be meant to stay.
            if self._is_in_a_fresh_folder(actual) and len(stale) < len(files):
                return
        if stale:
            side = "reference" if self.is_reference else "new"
            raise Failed(f"{stale[0]} was not written by the {side} run", kind="file_compare")

    def _is_in_a_fresh_folder(self, path: Path) -> bool:
        context = self._context
        listed = context.case.trait(Outputs)
        is_cleared = listed and listed.are_removed and str(context.folder) in listed.listed_at
        is_fresh = context.case.folder is None or bool(is_cleared)
        return is_fresh and path.is_relative_to(context.folder)

    def _is_stale(self, path: Path) -> bool:
        if not (now := Stamp.of(name := os.path.normpath(path))):
            return False  # Reading it will say that it is missing.
        if not (old := self._before.get(name)):
            # Only the run has told its name, so only its time can tell its age.
            return max(now.changed, now.modified) < self._begun_ns - CLOCK_TICK_NS
        return now == old or (now.of_content == old.of_content and now.mode != old.mode)


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()

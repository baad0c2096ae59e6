"""Waiting until a round would have something new to run."""

import contextlib
import os
import queue
import threading
from collections.abc import Callable, Collection, Generator, Mapping
from pathlib import Path

from symtest import Session, SymtestError
from symtest_changed.record import Record
from symtest_changed.states import NOT_LISTED, UNKNOWN, Input, States
from symtest_flags import Flags

Specs = Mapping[str, str] | str
"""Each test's digest by its key, or why the suite does not load."""

_QUIET_MILLISECONDS = 30
"""A save may be several writes."""
_WAKE_MILLISECONDS = 200


class View:
    """The files as a round has left them."""

    def __init__(
        self, specs: Specs, record: Record | None, session: Session, last: "View | None"
    ) -> None:
        self._specs = specs
        self._digests = record.digests if record else {}
        keys = () if isinstance(specs, str) else specs
        seen = [record.tests[key].observation for key in keys if record and key in record.tests]
        written = {what.path for each in seen for what in each.outputs}
        self._inputs = {what: state for each in seen for what, state in each.inputs.items()}
        # What the tests themselves have done is no reason to run them again.
        states = States(self._digests)
        self._unsettled: dict[Input, str] = {
            what: states.of(what) for what, state in self._inputs.items() if state == UNKNOWN
        }
        for what in self._inputs:
            # Nor is a file that is touched in each round, and stays the same.
            is_touched = last and last._unsettled.get(what, UNKNOWN) == self._unsettled.get(what)
            if what.kind == "listing" or what.path in written or is_touched:
                self._inputs[what] = states.of(what)
        roots = [session.workspace / path for path in Flags.of(session).paths or "."]
        self._roots = [os.path.abspath(root if root.is_dir() else root.parent) for root in roots]
        self._roots += [str(session.workspace)] if Flags.of(session).paths else []
        self._recursive = [os.path.abspath(root) for root in roots if root.is_dir()]

    def await_change(self, specs_now: Callable[[], Specs]) -> None:
        while True:
            folders = self._folders()
            with contextlib.closing(_events(folders)) as events:
                for paths in events:
                    # The first, which is empty, stands for all that happened before the watch.
                    if self._has_new_input():
                        return
                    if (
                        not paths or any(map(self._may_be_a_spec, paths))
                    ) and specs_now() != self._specs:
                        return
                    if any(os.path.isdir(path) and path not in folders for path in paths):
                        break

    def _has_new_input(self) -> bool:
        states = States(self._digests)
        return any(states.of(what) != old for what, old in self._inputs.items())

    def _may_be_a_spec(self, name: str) -> bool:
        path, roots = Path(name), [*map(Path, self._roots)]
        is_above = any(root.is_relative_to(path.parent) for root in roots)  # As a project file is.
        return any(map(path.is_relative_to, roots)) or (is_above and path.suffix == ".yaml")

    def _folders(self) -> set[str]:
        """Each folder on the way to an input, since any may be replaced or be a link."""
        paths = {what.path for what in self._inputs}
        paths |= {*map(os.path.realpath, paths), *self._roots}
        for root in self._recursive:
            for folder, below, _ in os.walk(root):
                below[:] = (name for name in below if name[0] != "." and name not in NOT_LISTED)
                paths.add(folder)
        above = {str(folder) for path in map(Path, paths) for folder in (path, *path.parents)}
        return {each for each in above if os.path.isdir(each) and os.access(each, os.R_OK)}


def _events(folders: Collection[str]) -> Generator[set[str], None, None]:
    """The paths that have changed. In a thread of its own, the library leaves signals to us."""
    import watchfiles

    news: queue.SimpleQueue[set[str] | Exception] = queue.SimpleQueue()
    stop = threading.Event()

    def follow() -> None:
        batches = watchfiles.watch(
            *folders,
            watch_filter=lambda _, path: os.path.basename(path) not in NOT_LISTED,
            step=_QUIET_MILLISECONDS,
            stop_event=stop,
            rust_timeout=_WAKE_MILLISECONDS,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        )
        try:
            for number, batch in enumerate(batches):
                if batch or not number:
                    news.put({path for _, path in batch} if number else set())
        except (OSError, RuntimeError) as error:
            news.put(error)

    try:
        # No daemon: the library's thread must have stopped before Python does.
        threading.Thread(target=follow).start()
        while True:
            with contextlib.suppress(queue.Empty):
                batch = news.get(timeout=_WAKE_MILLISECONDS / 1000)
                if isinstance(batch, FileNotFoundError):
                    return  # A folder has gone since it was listed.
                if isinstance(batch, Exception):
                    raise SymtestError(f"cannot watch the files: {batch}")
                yield batch
    finally:
        stop.set()

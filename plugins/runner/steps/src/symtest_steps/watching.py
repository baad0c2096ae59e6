"""The program cannot touch the expected side, and an actual file is this attempt's own."""

import contextlib
import hashlib
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symtest import Call, Case, Context, Failed
from symtest_comparing import same_bytes
from symtest_documents import display, state_folder
from symtest_flags import Flags

from ._files import Files
from ._paths import upwards
from ._snapshots import Snapshot, Stamp, signature

_Stamps = dict[str, Stamp | None]


class _AtTheStart(NamedTuple):
    """A case's trait: its files as they were before any test of the run."""

    actual: _Stamps
    expected: dict[str, str]


def noting_the_start(case: Case, files: Files, *, updating: bool) -> Case:
    # What a test depends on may make its files for it, and no other test may.
    if case.needs.depends_on and files.actual:
        start = _AtTheStart(_settled_stamps(files.actual), {})
    elif files.expected and not case.needs.depends_on:
        # A baseline that is locked is shared, so the run itself may update it for another test.
        locked = set(case.needs.locks if updating else ())
        own = (
            p
            for p in files.expected
            if not locked or locked.isdisjoint(upwards(os.path.realpath(p)))
        )
        start = _AtTheStart({}, {path: signature(path) for path in own})
    else:
        return case
    return replace(case, traits=(start, *case.traits))


def _settled_stamps(paths: Iterable[str]) -> _Stamps:
    stamps = {path: Stamp.of(path) for path in paths}
    return {path: stamp for path, stamp in stamps.items() if stamp and stamp.is_settled}


class Watch:
    """One test's files as they were before it began."""

    def __init__(self, files: Files, context: Context) -> None:
        self._context = context
        self._baselines = {path: Snapshot(path) for path in files.expected}
        self._judged: dict[str, Callable[[str], bool]] = {}
        self._first_verdicts: dict[str, tuple[bool, Path, Stamp | None]] = {}
        self._disputed: set[str] = set()
        self._failed: set[str] = set()
        self._actual = files.actual
        start = context.case.trait(_AtTheStart) or _AtTheStart({}, {})
        self._stale: _Stamps = {}
        # Steps that are resumed wrote their files in an earlier run.
        if files.actual and not Flags.of(context.session).resume:
            inherits = context.case.needs.depends_on
            self._stale |= start.actual if inherits else _settled_stamps(files.actual)
        for path, before in start.expected.items():
            if path in self._baselines and self._baselines[path].signature != before:
                context.warn(
                    f"the baseline {display(path)} was written earlier in this run; if a"
                    " test is meant to make it, depend on that test"
                )
        self._at_first_try: dict[int, _Stamps] = {}

    @classmethod
    def start(cls, files: Files, context: Context) -> None:
        watch = context.state(cls, lambda: cls(files, context))
        context.defer(watch._finish)

    @classmethod
    def of(cls, context: Context) -> "Watch | None":
        return context.state(cls, lambda: None)

    def before_command(self, call: Call | None) -> None:
        """What an earlier attempt at the same call wrote is stale now, and its verdicts void."""
        if id(call) in self._at_first_try:
            self._first_verdicts.clear()
            self._disputed.clear()
        now = {path: Stamp.of(path) for path in self._actual}
        first = self._at_first_try.setdefault(id(call), now)
        if left := {path: stamp for path, stamp in now.items() if stamp != first[path]}:
            self._stale |= left
            patience = time.monotonic() + 0.1
            while time.monotonic() < patience and not all(s.is_settled for s in left.values() if s):
                self._context.session.sleep(0.005)

    def before_check(self, actual: Path, baseline: Path, ignores: Callable[[str], bool]) -> None:
        """`ignores` tells the entries of a baseline folder that are no part of it."""
        stamp = self._stale.get(path := os.path.normpath(actual))
        if stamp and stamp.is_file and stamp == Stamp.of(path):
            self._context.warn(
                f"{display(path)} was not written by this attempt, so it may be stale; remove it"
                " first, as a case's 'outputs' does, or depend on the test that writes it"
            )
        if (path := os.path.normpath(baseline)) in self._baselines:
            self._judged[path] = ignores
            self._verify(path, is_fatal=True)

    def after_check(self, actual: Path, baseline: Path, *, matched: bool) -> None:
        """A new baseline must not break the test's other checks of that file."""
        if (path := os.path.normpath(baseline)) not in self._baselines:
            return
        stamp = Stamp.of(str(actual))
        first = self._first_verdicts.setdefault(path, (matched, actual, stamp))
        if (
            first[0] == matched
            or first[2] == stamp
            or self._context.case.expected_failure is not None
        ):
            return
        is_unchanged = stamp and stamp.is_file and first[2] and first[2] == Stamp.of(str(first[1]))
        if not (is_unchanged and first[1].is_file() and same_bytes(first[1], actual)):
            self._disputed.add(path)

    def _finish(self) -> None:
        """Once a baseline has been judged, a later step may mean to replace it."""
        for path in sorted(
            self._baselines.keys() - self._failed, key=self._judged.__contains__, reverse=True
        ):
            self._verify(path, is_fatal=path not in self._judged)
        if self._disputed:
            message = f"two checks want different content in {display(min(self._disputed))}"
            raise Failed(f"{message}, so it cannot be updated", kind="file_compare")

    def _verify(self, root: str, *, is_fatal: bool) -> None:
        snapshot = self._baselines[root]
        written, ignores = snapshot.written(), self._judged.get(root)
        if written and ignores:
            written = {
                p: new
                for p, new in written.items()
                if p == root or not ignores(os.path.relpath(p, root))
            }
        if not written:
            return
        changed = [path for path, is_new in written.items() if is_new and snapshot.was_there]
        if not changed:
            self._context.warn(f"the test itself writes its baseline {display(root)}")
            self._baselines[root] = Snapshot(root)
            return
        message = f"the baseline {display(changed[0])} was changed while the test ran"
        if kept := self._rescue(snapshot, changed):
            message += f"; what it held is in {display(kept)}"
        if is_fatal:
            self._failed.add(root)
            raise Failed(message, kind="file_compare", fault=True)
        self._context.warn(message)

    def _rescue(self, snapshot: Snapshot, changed: list[str]) -> Path | None:
        """It is not put back, since the change may be the user's own edit."""
        copies = []
        for path in changed:
            if (content := snapshot.original(path)) is not None:
                with contextlib.suppress(OSError):
                    name = (
                        f"{hashlib.sha256(content).hexdigest()[:8]}-{os.path.basename(path)[-200:]}"
                    )
                    copy = state_folder(self._context.session.workspace) / "overwritten" / name
                    copy.parent.mkdir(exist_ok=True)
                    copy.write_bytes(content)
                    copies.append(copy)
        return (copies[0].parent if copies[1:] else copies[0]) if copies else None

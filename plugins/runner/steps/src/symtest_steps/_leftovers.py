"""An actual file is this attempt's own."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from symtest import Context
from symtest_documents import display

from ._snapshots import Stamp

Stamps = dict[str, Stamp | None]
_SETTLING_SECONDS = 0.1


def settled_stamps(paths: Iterable[str]) -> Stamps:
    """Of those files in which another write would show."""
    stamps = {path: Stamp.of(path) for path in paths}
    return {path: stamp for path, stamp in stamps.items() if stamp and stamp.is_settled}


class Leftovers:
    """The files that a test will judge, as something other than its latest attempt left them."""

    def __init__(self, paths: Iterable[str], stale: Stamps, context: Context) -> None:
        self._paths = paths
        self._stale = dict(stale)
        self._context = context
        self._at_first_try: dict[int, Stamps] = {}

    def is_retry(self) -> bool:
        return id(self._context.call) in self._at_first_try

    def before_command(self) -> None:
        """What an earlier attempt at the same call wrote is stale now."""
        now = {path: Stamp.of(path) for path in self._paths}
        first = self._at_first_try.setdefault(id(self._context.call), now)
        left = {path: stamp for path, stamp in now.items() if stamp and stamp != first[path]}
        self._stale |= left
        due = time.monotonic() + _SETTLING_SECONDS
        while time.monotonic() < due and not all(stamp.is_settled for stamp in left.values()):
            self._context.session.sleep(0.005)

    def before_check(self, actual: Path) -> None:
        stamp = self._stale.get(path := os.path.normpath(actual))
        if stamp and stamp.is_file and stamp == Stamp.of(path):
            self._context.warn(
                f"{display(path)} was not written by this attempt, so it may be stale; remove it"
                " first, as a case's 'outputs' does, or depend on the test that writes it"
            )

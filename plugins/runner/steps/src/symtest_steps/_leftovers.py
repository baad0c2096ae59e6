"""An actual file is this attempt's own."""

import os
from collections.abc import Iterable
from pathlib import Path

from symtest import Context
from symtest_documents import display

from ._snapshots import Stamp

Stamps = dict[str, Stamp | None]
_NUDGE_NS = 1000


def settled_stamps(paths: Iterable[str]) -> Stamps:
    """Stamps in which another write will show."""
    return {path: stamp for path in paths if (stamp := _settled(path))}


def _settled(path: str) -> Stamp | None:
    """Dates a fresh file back a little, so that a write within the same clock tick shows."""
    if not (stamp := Stamp.of(path)) or stamp.is_settled or not stamp.is_file:
        return stamp
    try:
        os.utime(path, ns=(os.stat(path).st_atime_ns, stamp.modified - _NUDGE_NS))
    except OSError:
        return None
    return Stamp.of(path)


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
        self._stale |= settled_stamps(path for path, stamp in now.items() if stamp != first[path])

    def before_check(self, actual: Path) -> None:
        stamp = self._stale.get(path := os.path.normpath(actual))
        if stamp and stamp.is_file and stamp == Stamp.of(path):
            self._context.warn(
                f"{display(path)} was not written by this attempt, so it may be stale; remove it"
                " first, as a case's 'outputs' does, or depend on the test that writes it"
            )

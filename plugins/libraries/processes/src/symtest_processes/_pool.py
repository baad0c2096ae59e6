"""The keepers of a run."""

from __future__ import annotations

import contextlib

from symtest import Session
from symtest_system import keepers


def warm_up(session: Session) -> None:
    """Have the session's first keeper start now, beside other work."""
    pool = Pool.of(session)
    pool.release(pool.lease())


class Pool:
    """The keepers of one session. An idle one is reused, so a run needs about one per worker."""

    def __init__(self, session: Session) -> None:
        self._all: list[keepers.Keeper] = []
        self._idle: list[keepers.Keeper] = []
        self._cancelled = keepers.Alarm()
        session.on_cancel(self._cancelled.set)
        session.defer(self._close)

    @classmethod
    def of(cls, session: Session) -> Pool:
        return session.shared(cls, lambda: cls(session))

    def lease(self) -> keepers.Keeper:
        with contextlib.suppress(IndexError):
            while not (idle := self._idle.pop()).is_sound():
                idle.close()
            return idle
        self._all.append(fresh := keepers.Keeper(self._cancelled))
        return fresh

    def release(self, idle: keepers.Keeper) -> None:
        self._idle.append(idle)

    def _close(self) -> None:
        for each in self._all:
            each.hang_up()
        for each in self._all:
            each.close()
        self._cancelled.close()

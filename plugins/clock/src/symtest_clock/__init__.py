"""The `clock` fixture of symtest. The system's clock is never touched."""

from __future__ import annotations

import glob
import os
import time
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from symtest import Context, Fixture, Resource, SymtestError, unknown

__all__ = ["Clock"]

_LIBRARIES = ("/usr/lib/*/faketime", "/usr/lib*/faketime", "/usr/local/lib/faketime")


@dataclass(frozen=True)
class _Faked(Resource):
    library: str
    seconds: float
    frozen: bool
    timezone: str
    monotonic: bool

    def enter(self, context: Context) -> None:
        # As an offset, a running clock is one clock for all of the test's processes.
        faked = f"{self.seconds:.0f}" if self.frozen else f"{self.seconds - time.time():+.6f}"
        preloaded = f"{self.library} {context.environment.get('LD_PRELOAD', '')}".strip()
        context.environment |= {
            "LD_PRELOAD": preloaded,
            "FAKETIME": faked,
            "FAKETIME_FMT": "%s",
            "FAKETIME_DONT_FAKE_MONOTONIC": "0" if self.monotonic else "1",
            "NO_FAKE_STAT": "1",
            "TZ": self.timezone,
        }


@dataclass(frozen=True, kw_only=True)
class Clock(Fixture):
    offers = ()

    time: str
    frozen: bool = False
    timezone: str = "UTC"
    monotonic: bool = False
    """Fake that clock too, which timeouts rely on."""
    library: str | None = None

    def __post_init__(self) -> None:
        self._seconds()

    def start(self, name: str, context: Context) -> Resource:
        found = (
            path for folder in _LIBRARIES for path in glob.glob(f"{folder}/libfaketimeMT.so.1")
        )
        if not os.path.isfile(library := self.library or next(found, "")):
            raise SymtestError(
                f"{library or 'libfaketime'} is missing (Debian's package is faketime)"
            )
        return _Faked(
            os.path.abspath(library), self._seconds(), self.frozen, self.timezone, self.monotonic
        )

    def _seconds(self) -> float:
        try:
            zone = ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise SymtestError(
                f"option 'timezone': {unknown('zone', self.timezone, available_timezones())}"
            ) from None
        try:
            moment = datetime.fromisoformat(self.time.strip())
        except ValueError:
            raise SymtestError(
                f"option 'time': expected one like 2030-01-31 12:00:00, not {self.time!r}"
            ) from None
        return moment.replace(tzinfo=moment.tzinfo or zone).timestamp()

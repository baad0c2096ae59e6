"""Exceptions. The library raises; only the command line prints and exits."""

import re
import sys
import traceback
from collections.abc import Iterable

from ._model import Location
from ._results import Failure, Problem, Proposal, Status

_DENIAL = r"(?<![a-z])((no|ne)(?![a-z])|no[tn]|un|never|without|exclu|lack|absent|doesn|mism)|!"


class SymtestError(Exception):
    """Bad input or usage, shown with no traceback."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.problems: tuple[Problem, ...] = (Problem(message, location),)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Invalid(SymtestError):
    """Several mistakes found at once."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        self.args = (self.problems,)


class PluginError(SymtestError):
    """A plugin is missing, broken, ambiguous or wrongly called. No retry can cure that."""


class Failed(Exception):
    """Raised by an action or fixture whose test must not pass."""

    def __init__(
        self,
        message: str,
        *,
        diff: str = "",
        kind: str = "",
        status: Status = Status.FAILED,
        proposals: Iterable[Proposal] = (),
        fault: bool = False,
    ) -> None:
        super().__init__(message)
        self.failure = Failure(message, None, kind, status, diff, tuple(proposals), fault)


class Skipped(Exception):
    """Ends a test as skipped; the argument says why."""


class Finished(Exception):
    """Ends a test early with the verdict that it has so far."""


class Cancelled(BaseException):
    """The run is stopping. Not an Exception, so that no plugin swallows it by accident."""


class Interrupted(KeyboardInterrupt):
    """A signal asked the runner to stop."""

    def __init__(self, signal: int) -> None:
        super().__init__(signal)
        self.signal = signal


def unknown(what: str, word: object, choices: Iterable[str]) -> str:
    """A message about a word that is not valid, with the nearest that is."""
    import difflib

    valid = sorted(choices)
    # The nearest spelling to a negative may be its opposite.
    folded = {choice.lower(): choice for choice in valid if _denies(choice) == _denies(str(word))}
    if near := difflib.get_close_matches(str(word).strip().lower(), folded, 1):
        return f"unknown {what} {word!r}; did you mean {folded[near[0]]!r}?"
    listed = f"; choose from {', '.join(valid)}" if 0 < len(valid) <= 30 else ""
    return f"unknown {what} {word!r}{listed}"


def _denies(word: str) -> bool:
    return bool(re.search(_DENIAL, re.sub("(?<=[a-z])(?=[A-Z])", "_", word).lower()))


def culprit(error: BaseException) -> str:
    """The innermost package in a traceback that is neither the kernel nor Python's own."""
    frames = traceback.walk_tb(error.__traceback__)
    packages = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in frames]
    innocent = {"symtest", "pluggy", *sys.stdlib_module_names}
    return next((name for name in reversed(packages) if name not in innocent), "symtest")

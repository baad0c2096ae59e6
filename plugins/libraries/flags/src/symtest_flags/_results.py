"""Facts of a result that several packages know."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from symtest import Result

_T = TypeVar("_T")


def fact_of(result: Result, kind: type[_T]) -> _T | None:
    """The latest of that type."""
    for each in reversed(result.facts):
        if isinstance(each, kind):
            return each
    return None


class Usage(NamedTuple):
    """What a test's commands and their descendants used. Its wall time is `Result.duration`."""

    cpu_seconds: float = 0.0
    peak_memory_mb: float = 0.0

    @classmethod
    def of(cls, result: Result) -> "Usage":
        return fact_of(result, cls) or cls()

    @classmethod
    def total(cls, parts: Sequence["Usage"]) -> "Usage":
        cpu_seconds = sum(each.cpu_seconds for each in parts)
        return cls(cpu_seconds, max(each.peak_memory_mb for each in parts))


class Change(NamedTuple):
    """What `--changed` made of a test."""

    why_it_ran: str | None
    """None if it was left out. Its status is then `skipped`."""


class Unobserved(NamedTuple):
    """A test depends on something that no trace shows, so `--changed` never leaves it out."""

    cause: str
    """A clause, such as "it used a virtual machine"."""


def is_unchanged(result: Result) -> bool:
    change = fact_of(result, Change)
    return change is not None and change.why_it_ran is None

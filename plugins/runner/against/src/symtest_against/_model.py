"""What planning tells a test, and what its run tells the judge of its speed."""

from collections.abc import Mapping
from typing import NamedTuple

from symtest import Case


class Counterpart(NamedTuple):
    """A case's trait: the same test with the variables of `--against`."""

    case: Case | None
    remark: str = ""
    """Why there is none; or else a doubt about the comparison."""
    default_environment: Mapping[str, str] = {}
    """The new side's, before an executor adds to it."""


class Usual(NamedTuple):
    """A case's trait: its latest times in the history."""

    seconds: tuple[float, ...]


class Timing(NamedTuple):
    """Of one run of a test."""

    seconds: float
    cpu_seconds: float


class Timings(NamedTuple):
    """A result's fact: the steps of both runs, without their checks of baselines."""

    reference: Timing
    new: Timing

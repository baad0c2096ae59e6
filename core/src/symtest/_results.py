"""What happened: the plain data that every reporter reads."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from ._model import Baseline, Call, Case, Location

EXCERPT_BYTES = 20_000
NOTHING = Path(os.devnull)


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    TIMEOUT = "timeout"
    ERROR = "error"
    SKIPPED = "skipped"
    XFAILED = "xfailed"
    XPASSED = "xpassed"

    @property
    def fails_run(self) -> bool:
        return self not in ("passed", "skipped", "xfailed")


class Problem(NamedTuple):
    """An error or warning about the user's input."""

    message: str
    location: Location | None = None

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class Output(NamedTuple):
    """All that a command printed, on disk until its test ends."""

    command: str
    exit_code: int | None
    stdout: Path = NOTHING
    stderr: Path = NOTHING

    def excerpt(self) -> "Excerpt":
        return Excerpt(self.command, self.exit_code, excerpt(self.stdout), excerpt(self.stderr))


class Excerpt(NamedTuple):
    """As much of an Output as reports show."""

    command: str
    exit_code: int | None
    stdout: str
    stderr: str


def excerpt(path: Path, limit: int = EXCERPT_BYTES) -> str:
    """The text of a file for display, with the middle left out if it is long."""
    if path is NOTHING:
        return ""
    with open(path, "rb", buffering=0) as file:
        if len(data := file.read(limit + 1)) > limit:
            head = limit // 3
            omitted = file.seek(head - limit, os.SEEK_END) - head
            data = b"%s\n[... %d bytes left out ...]\n%s" % (data[:head], omitted, file.read(limit))
    return data.decode(errors="replace")


class Attachment(NamedTuple):
    """Evidence for a report: a log, a picture, a capture."""

    name: str
    data: bytes
    media_type: str = "text/plain"


class Difference(NamedTuple):
    """One place where a result departs from its baseline."""

    position: str
    expected: Any = None
    actual: Any = None
    kind: str = "content"


@dataclass(frozen=True, slots=True)
class Comparison:
    """A comparator's verdict: the two sides match if there is no difference."""

    differences: tuple[Difference, ...] = ()
    total: int = 0  # How many differences there are, if more than those listed.
    summary: str = ""
    diff: str = ""  # A unified diff, where one reads better than the list.
    details: Mapping[str, Any] = field(default_factory=dict)  # Plain data for reports.

    @property
    def identical(self) -> bool:
        return not self.differences and not self.total

    @property
    def count(self) -> int:
        return max(self.total, len(self.differences))


class Proposal(NamedTuple):
    """A change to a baseline that would make a check pass."""

    baseline: Baseline
    label: str  # The baseline as its spec names it.
    content: str | None  # A file with the new bytes, until the run ends; None removes the baseline.
    digest: str | None  # Of the baseline's file when it was compared; None if it did not exist.


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a call did not pass."""

    message: str
    location: Location | None = None
    kind: str = ""
    status: Status = Status.FAILED
    diff: str = ""
    proposals: tuple[Proposal, ...] = ()
    fault: bool = False  # It could not be judged, so no retry or expected failure excuses it.


class Outcome(NamedTuple):
    """One call that ran."""

    call: Call
    failure: Failure | None = None
    output: Excerpt | None = None
    comparison: Comparison | None = None


class Attempt(NamedTuple):
    status: Status
    message: str
    duration: float


class StepResult(NamedTuple):
    """A step's last attempt, and the verdicts of all of them."""

    name: str
    status: Status
    duration: float = 0.0
    outcomes: tuple[Outcome, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    resumed: bool = False


@dataclass(frozen=True, slots=True)
class Result:
    """One test."""

    case: Case
    status: Status
    failures: tuple[Failure, ...] = ()
    steps: tuple[StepResult, ...] = ()
    reason: str = ""  # Why the test was skipped.
    warnings: tuple[Problem, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    updated: tuple[str, ...] = ()  # Labels of the baselines that were rewritten.
    started: float = 0.0
    duration: float = 0.0
    worker: str = ""
    superseded: tuple[StepResult, ...] = ()  # Attempts at steps that a retry replaced, in order.
    facts: tuple[object, ...] = ()  # For other packages, in picklable types that they define.

    @property
    def message(self) -> str:
        if self.status is Status.XPASSED:
            return "passed, but is marked as an expected failure"
        return self.failures[0].message if self.failures else self.reason

    @property
    def flaky(self) -> bool:
        retried = (step.status for step in self.steps if len(step.attempts) > 1)
        return self.status is Status.PASSED and Status.PASSED in retried

    @property
    def proposals(self) -> tuple[Proposal, ...]:
        """The changes that would make the test pass; none if it failed for another reason too."""
        if self.status is not Status.FAILED or not all(f.proposals for f in self.failures):
            return ()
        return tuple(proposal for failure in self.failures for proposal in failure.proposals)


class Report(NamedTuple):
    """A whole run."""

    name: str
    planned: int
    results: tuple[Result, ...]
    started: float
    duration: float
    errors: tuple[Problem, ...] = ()  # Trouble outside any one test, such as an interrupt.

    @property
    def ok(self) -> bool:
        failed = any(result.status.fails_run for result in self.results)
        return not failed and not self.errors and len(self.results) == self.planned

    def count(self, status: Status) -> int:
        return sum(result.status is status for result in self.results)

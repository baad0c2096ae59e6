"""The base class of each kind of plugin.

Comparators, filters and fixtures are configured by their constructors' annotated parameters, so a
dataclass is the natural way to write one. The other kinds take no arguments.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from ._model import Baseline, Call, Case, Location
from ._results import Comparison, Problem, Report, Result

if TYPE_CHECKING:
    from ._context import Context
    from ._plugins import Plugins
    from ._session import Session


class Suite:
    """What loaders have found so far."""

    def __init__(self, session: Session, *, thorough: bool = False) -> None:
        self.session = session
        self.thorough = thorough  # True for `symtest validate`: make slow, pedantic checks too.
        self.cases: list[Case] = []
        self.files: list[str] = []
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []

    def error(self, message: str, location: Location | None = None) -> None:
        self.errors.append(Problem(message, location))

    def warn(self, message: str, location: Location | None = None) -> None:
        self.warnings.append(Problem(message, location))


class Loader(ABC):
    """Translates one spec format into cases. It never runs anything."""

    fallback: ClassVar[bool] = False  # Takes a file that the user names and no loader claims.

    def add_arguments(self, parser: ArgumentParser) -> None:
        """Add options to every command that loads tests."""

    @abstractmethod
    def claims(self, path: Path) -> bool:
        """Whether a search should load this file or folder. A claimed folder is not entered."""

    @abstractmethod
    def load(self, path: Path, name: str, suite: Suite) -> Iterable[Case]:
        """The cases at `path`, which is called `name` within the folder that was searched."""

    def words(self) -> Iterable[str]:
        """The format's own verbs, which hide any action of the same name."""
        return ()

    def check_update(self, baseline: Baseline, content: bytes) -> None:
        """Raise SymtestError if a baseline that is part of a spec cannot hold this content."""

    def schema(self) -> Mapping[str, Any] | None:
        """The format's JSON Schema, if it has one."""


class Action(ABC):
    """A verb that every format can call. One instance serves all tests, so keep no state in it."""

    check: ClassVar[str] = ""  # Set by an action that only inspects; see `Call.check`.
    prints: ClassVar[bool] = True  # False if it never gives output or an exit code to check.
    verbatim_after: ClassVar[int | None] = None  # After so many words, a line is one last argument.

    def validate(self, call: Call, session: Session) -> None:
        """Raise SymtestError if the call cannot work. Arguments may still hold `$variables`."""

    def asserts(self, call: Call) -> bool:
        """Whether the call judges something, so that a test with it is not one with no check."""
        return bool(self.check)

    def baselines(self, call: Call) -> Iterable[str]:
        """The baselines that a call compares with, relative to the working folder."""
        return ()

    @abstractmethod
    def run(self, context: Context, call: Call) -> None:
        """Return to pass; raise Failed to fail. The call's variables have been filled in."""


class Comparator(ABC):
    """Finds the differences between two files. It never writes either."""

    needs_files: ClassVar[bool] = True  # If false, a path left out arrives as `symtest.NOTHING`.
    compares_lines: ClassVar[bool] = True  # Its files are text, so filters can work on them.

    @abstractmethod
    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        """Raise SymtestError, naming the file, if either cannot be read."""


class Filter(ABC):
    """Takes noise out of text, on both sides of a comparison."""

    stored: ClassVar[bool] = False  # Also applied to a new baseline, as it cannot work there later.

    @abstractmethod
    def apply(self, lines: Iterable[str], context: Context) -> Iterable[str]:
        """Lines come and go without their line ends."""


class Resource:
    """A fixture that has started. With `scope: run` it must be picklable, to reach workers."""

    def variables(self) -> Mapping[str, str]:
        """Each is offered to tests as `${FIXTURE.KEY}`."""
        return {}

    def enter(self, context: Context) -> None:
        """Called for each test that uses the resource, before its steps."""

    def explain(self, context: Context) -> None:
        """Called when such a test has failed: attach whatever helps."""


class Fixture(ABC):
    """Provides something that tests need."""

    offers: ClassVar[tuple[str, ...] | None] = None  # The keys of its resource's `variables`.
    placeholders: ClassVar[tuple[str, ...]] = ()  # Each `${name}` that it fills in by itself.

    @abstractmethod
    def start(self, name: str, context: Context) -> Resource:
        """Return once ready. Register each piece of teardown with `context.defer`."""


class Selector(ABC):
    """Narrows the tests to run."""

    order: ClassVar[int] = 0  # Lower runs first.

    def add_arguments(self, parser: ArgumentParser) -> None:
        """Add options to every command that selects tests."""

    @abstractmethod
    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        """Return `cases` itself unless `suite.session.options` asks for this selector."""

    def describe(self, session: Session) -> str:
        """The request in the user's words, for the message when nothing is selected."""
        return ""


class Reporter:
    """Presents a run. Its methods are never called from two threads at once."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        """Add options to every command that reports."""

    def start(self, session: Session, cases: Sequence[Case]) -> None: ...

    def case_started(self, case: Case) -> None: ...

    def case_finished(self, result: Result) -> None: ...

    def finish(self, session: Session, report: Report) -> None:
        """Also called after an interrupt, with the results so far."""


class Listener(Protocol):
    """Where an executor sends its news, from any thread."""

    def started(self, case: Case) -> None: ...

    def finished(self, result: Result) -> Result:
        """Returns the final result, which an accepted baseline may have turned into a pass."""


class Executor(ABC):
    """Decides where and when each case goes through `run_case`."""

    @abstractmethod
    def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None: ...


class Command(ABC):
    """A subcommand. The docstring is its help, and the first line its summary."""

    trailing: ClassVar[str | None] = None  # The option that gets every word after `--`, as it is.

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None: ...

    @abstractmethod
    def run(self, session: Session) -> int:
        """Return the exit code. The parsed arguments are `session.options`."""

"""The contract between the kernel and its plugins.

Each kind has a hook that answers "which class has this name?". Entry points give the default
answer, so only a dynamic source needs to implement one. `context` is the test that asks, or None.
The other hooks follow a run's life. Implementations come from the `symtest.hooks` entry points.
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from ._context import Context
    from ._model import Call, Case
    from ._results import Problem, Report, Result, StepResult
    from ._session import Session

hookspec, hookimpl = pluggy.HookspecMarker("symtest"), pluggy.HookimplMarker("symtest")


@hookspec(firstresult=True)
def symtest_loader(name: str, context: Context | None) -> type | None:
    """The plugin class with this name. A comparator also goes by extensions, such as `.csv`."""


symtest_action = symtest_comparator = symtest_filter = symtest_fixture = symtest_loader
symtest_selector = symtest_reporter = symtest_executor = symtest_command = symtest_loader


@hookspec
def symtest_names(kind: str, context: Context | None) -> Iterable[str]:
    """The names of that kind which this plugin answers for."""


@hookspec
def symtest_add_arguments(parser: ArgumentParser) -> None:
    """Add options to every command that runs tests."""


@hookspec
def symtest_configure(session: Session) -> None:
    """Before tests are loaded: fill in defaults, and refuse options that cannot work."""


@hookspec
def symtest_search(session: Session, path: Path) -> None:
    """This file or folder is about to be searched for tests."""


@hookspec
def symtest_warning(session: Session, warning: Problem) -> None:
    """Something outside any one test deserves the user's attention."""


@hookspec
def symtest_plan(session: Session, cases: list[Case]) -> None:
    """The selected cases, about to run. Change the list in place."""


@hookspec
def symtest_begin(context: Context) -> None:
    """Called where a test runs, before anything of it has."""


@hookspec(firstresult=True)
def symtest_recall(context: Context) -> Sequence[StepResult] | None:
    """The leading steps that need not run again. Put their output in `context.outputs`."""


@hookspec(firstresult=True)
def symtest_perform(context: Context, call: Call) -> bool | None:
    """Carry out one expanded call and return True. The kernel does so last; wrap it to watch."""


@hookspec
def symtest_step_finished(context: Context, steps: Sequence[StepResult]) -> None:
    """Called where the test runs, with its steps so far."""


@hookspec(firstresult=True)
def symtest_ended(session: Session, result: Result) -> Result | None:
    """Called where a test has ended. Return another result, such as that of running it again."""


@hookspec(firstresult=True)
def symtest_settle(session: Session, result: Result) -> Result | None:
    """A replacement for a result that no reporter has seen yet. Wrap it to amend one."""


@hookspec
def symtest_finish(session: Session, report: Report) -> None:
    """All tests are over; reporters finish next."""

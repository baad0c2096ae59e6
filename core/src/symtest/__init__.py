"""The symtest kernel. Everything that a plugin may import is listed here."""

import gc
from pkgutil import extend_path
from typing import Any

__path__ = extend_path(__path__, __name__)  # Plugins may ship modules of this package.
# Imports make no garbage, and looking for it would add a tenth to start-up.
_collecting = gc.isenabled()
gc.disable()

# fmt: off
# Each module imports only from those above it.
from ._model import Baseline, Call, Case, FixtureSpec, Location, Needs, Scope, Step
from ._results import (NOTHING, Attachment, Attempt, Comparison, Difference, Excerpt, Failure,
                       Outcome, Output, Problem, Proposal, Report, Result, Status, StepResult,
                       excerpt)
from ._errors import (Cancelled, Failed, Finished, Interrupted, Invalid, PluginError,
                      Skipped, SymtestError, unknown)
from ._variables import Spelling, Template, texts_with_dollars
from ._kinds import (Action, Command, Comparator, Executor, Filter, Fixture, Listener, Loader,
                     Reporter, Resource, Selector, Suite)
from ._hooks import hookimpl
from ._plugins import API_VERSION, Entry, Plugins, further_name as _further_name
from ._context import Context, remove
from ._fixtures import enter_fixtures
from ._session import Session
from ._engine import errored, run_case
from ._cli import __version__ as __version__, command_parser, guarded, main

__all__ = [
    "API_VERSION", "NOTHING", "Action", "Attachment", "Attempt", "Baseline", "Call", "Cancelled",
    "Case", "Command", "Comparator", "Comparison", "Context", "Difference", "Entry", "Excerpt",
    "Executor", "Failed", "Failure", "Filter", "Finished", "Fixture", "FixtureSpec", "Interrupted",
    "Invalid", "Listener", "Loader", "Location", "Needs", "Outcome", "Output", "PluginError",
    "Plugins", "Problem", "Proposal", "Report", "Reporter", "Resource", "Result", "Scope",
    "Selector", "Session", "Skipped", "Spelling", "Status", "Step", "StepResult", "Suite",
    "SymtestError", "Template", "command_parser", "configure", "enter_fixtures", "errored",
    "excerpt", "guarded", "hookimpl", "main", "parameters", "remove", "run_case",
    "texts_with_dollars", "unknown",
]
# fmt: on

if _collecting:
    if not gc.get_freeze_count():
        # Moves what was just made to the oldest generation, without looking through it.
        gc.freeze()
        gc.unfreeze()
    gc.enable()


def __getattr__(name: str) -> Any:
    """Further names come from the `symtest.names` entry points."""
    if name.startswith("_") or (value := _further_name(name)) is None:
        raise AttributeError(f"module 'symtest' has no attribute {name!r}")
    return value

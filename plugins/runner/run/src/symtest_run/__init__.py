"""Finds, selects and runs tests: the run, list, validate and schema commands."""

from ._arguments import (
    add_loading_arguments,
    add_running_arguments,
    add_selecting_arguments,
    positive,
)
from ._dependencies import dependencies
from ._discovery import discover, load
from ._running import execute, replay, select
from ._sessions import open_session

__all__ = [
    "add_loading_arguments",
    "add_running_arguments",
    "add_selecting_arguments",
    "dependencies",
    "discover",
    "execute",
    "load",
    "open_session",
    "positive",
    "replay",
    "select",
]

"""The run object of symtest, and the run, list, find, validate and schema commands."""

from symtest_flags import positive

from ._arguments import (
    add_loading_arguments,
    add_running_arguments,
    add_selecting_arguments,
    add_testing_arguments,
)
from ._dependencies import check_dependencies, dependencies
from ._identity import distinct_name, key_parts, told_apart
from ._released import discover, execute, load, replay, select
from ._run import Run
from ._sessions import open_session

__all__ = [
    "Run",
    "add_loading_arguments",
    "add_running_arguments",
    "add_selecting_arguments",
    "add_testing_arguments",
    "check_dependencies",
    "dependencies",
    "discover",
    "distinct_name",
    "execute",
    "key_parts",
    "load",
    "open_session",
    "positive",
    "replay",
    "select",
    "told_apart",
]

"""Flags that belong to no one plugin. Commands offer them, and plugins read them, through here."""

import contextlib
from argparse import ArgumentError, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Sequence
from typing import Any, NamedTuple

from symtest import Session


def positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _assignment(text: str) -> str:
    if "=" not in text:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return text


_DEFINITIONS: dict[str, dict[str, Any]] = {
    "paths": {"nargs": "*", "metavar": "PATH", "help": "spec files, or folders to search"},
    "--workspace": {"metavar": "DIR", "help": "the folder that paths and case files start from"},
    "--var": {
        "action": "append",
        "type": _assignment,
        "metavar": "NAME=VALUE",
        "help": "set a variable of every spec (repeatable)",
    },
    "--against": {
        "action": "append",
        "type": _assignment,
        "dest": "against_variables",
        "metavar": "NAME=VALUE",
        "help": "first run each test with this variable, and compare with that (repeatable)",
    },
    "--max-slowdown": {
        "type": float,
        "dest": "slowdown_limit",
        "metavar": "X",
        "help": "fail a test that takes over X times as long as its reference run or its history",
    },
    "--env": {
        "action": "append",
        "metavar": "X=1,Y=2",
        "help": "set environment variables of every test (repeatable)",
    },
    "--keep-work": {"action": "store_true", "help": "keep each test's fresh working folder"},
    "--strict": {"action": "store_true", "dest": "strict_tests", "help": "make every test strict"},
    "--secret": {
        "action": "append",
        "dest": "secret_variables",
        "metavar": "NAME",
        "help": "mask this environment variable's value everywhere (repeatable)",
    },
    "--format": {
        "dest": "spec_format",
        "metavar": "NAME",
        "help": "read the paths in this format, such as testscript",
    },
    "--history-dir": {"metavar": "DIR", "help": "where run times are kept"},
    "--allow-empty": {"action": "store_true", "help": "pass if no test is selected"},
    "--parallel": {"action": BooleanOptionalAction, "help": "run tests at once"},
    "--workers": {"type": positive, "metavar": "N", "help": "how many (default: the CPUs)"},
    "-j": {"type": positive, "metavar": "N", "help": "run N tests at once"},
    "--execution-mode": {"help": "where parallel tests run (default: thread)"},
    "--output-format": {
        "choices": ("text", "json", "html", "none"),
        "help": "what goes to stdout; with json or html, progress goes to stderr",
    },
    "--fail-fast": {"action": "store_true", "help": "start no test after a failure"},
    "--repeat": {"type": positive, "metavar": "N", "help": "run each test N times"},
    "--error-analysis": {
        "action": BooleanOptionalAction,
        "help": "report error statistics of failing comparisons",
    },
    "--error-analysis-all": {
        "action": BooleanOptionalAction,
        "help": "report error statistics of all comparisons",
    },
    "--verbose": {"action": "store_true", "help": "show more"},
}
_SHORT = {"--workspace": "-w", "--parallel": "-p", "--verbose": "-v"}


def add_flags(parser: ArgumentParser, *names: str, **settings: Any) -> None:
    """Offer these flags. `settings` are further arguments of `add_argument`."""
    for name in names:
        spellings = [_SHORT[name], name] if name in _SHORT else [name]
        parser.add_argument(*spellings, **_DEFINITIONS[name] | settings)


def add_setting_flags(parser: ArgumentParser) -> None:
    """Offer `--strict`, `--secret` and `--format`. Call it last: a plugin's namesake wins."""
    for name in ("--strict", "--secret", "--format"):
        with contextlib.suppress(ArgumentError):
            add_flags(parser, name)


class Flags(NamedTuple):
    """Each has its default where a command does not offer it."""

    paths: Sequence[str] = ()
    workspace: str | None = None
    """As the user wrote it. `Session.workspace` is the folder."""
    var: Sequence[str] = ()
    env: Sequence[str] = ()
    keep_work: bool = False
    # The next five have long names, since a plugin may have options with the short ones.
    strict_tests: bool = False
    secret_variables: Sequence[str] = ()
    spec_format: str | None = None
    against_variables: Sequence[str] = ()
    slowdown_limit: float | None = None
    history_dir: str | None = None
    allow_empty: bool = False
    parallel: bool = False
    workers: int | None = None
    j: int | None = None
    execution_mode: str = "thread"
    output_format: str = "text"
    fail_fast: bool = False
    repeat: int = 1
    resume: bool = False
    update_baseline: bool = False
    update_history: bool = False
    error_analysis: bool = False
    error_analysis_all: bool = False
    verbose: bool = False
    debug: bool = False
    quiet: bool = False
    """Warnings are collected, and not printed."""
    forgetful: bool = False
    """The run saves no state."""
    wants_plots: bool = False
    """A report will draw the numbers that differ, so a comparison reads them once more."""

    @classmethod
    def of(cls, session: Session) -> "Flags":
        given = vars(session.options)
        values = {name: given[name] for name in cls._fields if given.get(name) is not None}
        return cls(**values)

    @property
    def stdout_is_taken(self) -> bool:
        """A report goes to stdout, so everything else must go to stderr."""
        return self.output_format in ("json", "html")

    @property
    def runs_here(self) -> bool:
        """The executor is one of those that run tests on this machine."""
        return self.execution_mode in ("serial", "thread", "process")

    @property
    def analyses_errors(self) -> bool:
        return self.error_analysis or self.error_analysis_all


def set_flags(session: Session, **values: Any) -> None:
    """Give fields of Flags other values, for the rest of the session."""
    if strangers := values.keys() - Flags._fields:
        raise TypeError(f"not a shared flag: {', '.join(strangers)}")
    vars(session.options).update(values)

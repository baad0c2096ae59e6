"""A session for callers that have no command line."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from symtest import Plugins, Session, SymtestError, unknown
from symtest_flags import add_setting_flags

from ._arguments import add_running_arguments

_SHORT_NAMES = {"strict": "strict_tests", "secret": "secret_variables"}


def open_session(plugins: Plugins | None = None, /, **options: Any) -> Session:
    """Options are those of `symtest run`, with underscores; a repeatable one is a list.

    It prints no warnings and reads no project file, unless `quiet` or `no_config` is false. With
    `forgetful` it saves no state.
    """
    plugins = plugins or Plugins().activate()
    parser = ArgumentParser(add_help=False)
    add_running_arguments(parser, plugins)
    add_setting_flags(parser)
    parser.set_defaults(quiet=True, no_config=True, debug=False, yes=True, forgetful=False)
    values = parser.parse_args([])
    for name, value in options.items():
        if name not in values and name not in _SHORT_NAMES:
            raise SymtestError(unknown("option", name, [*vars(values), *_SHORT_NAMES]))
        setattr(values, name if name in values else _SHORT_NAMES[name], value)
    return Session(plugins, values)

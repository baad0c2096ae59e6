from __future__ import annotations

import sys
from argparse import ArgumentParser

from symtest import Command, Plugins, Session, SymtestError
from symtest_flags import add_setting_flags
from symtest_run import Run, add_running_arguments

from .app import Browser


class Tui(Command):
    """Browse, run and edit tests in the terminal.

    examples:
      symtest tui
      symtest tui suite.yaml -j 4 --history-dir history
    """

    usage = "symtest tui [PATH ...] [OPTIONS]"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_running_arguments(parser, plugins)
        add_setting_flags(parser)

    def run(self, session: Session) -> int:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise SymtestError("the TUI needs a terminal")
        Run(session).configure()
        browser = Browser(session)
        browser.run()
        browser.stop_running()
        return browser.return_code or 0

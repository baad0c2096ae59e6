"""`symtest clean`."""

from __future__ import annotations

from argparse import ArgumentParser
from pathlib import Path

from symtest import Command, Invalid, Plugins, Session, remove
from symtest_documents import display
from symtest_flags import Flags
from symtest_run import Run, add_loading_arguments


class Clean(Command):
    """Remove the result/ folder of every btest.

    examples:
      symtest clean tests/
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        add_loading_arguments(parser, plugins)

    def run(self, session: Session) -> int:
        paths = Flags.of(session).paths or ["."]
        suite = Run(session).discover(paths)
        # An invalid test can be cleaned; a path that is not there is a mistake.
        if not all((session.workspace / path).exists() for path in paths):
            raise Invalid(suite.errors)
        for path in map(Path, suite.files):
            test = path.parent if path.name == "def.yaml" else path
            if (test / "def.yaml").is_file() and (result := test / "result").exists():
                remove(result)
                print(f"removed {display(result)}")
        return 0

"""`symtest cmake`."""

import contextlib
import sys
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from symtest import Command, Plugins, Session, SymtestError


class CMake(Command):
    """Print a CMake module that makes each test a CTest test.

    Include the module, and call symtest_discover_tests(PATH...).

    examples:
      symtest cmake > cmake/Symtest.cmake
    """

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        # These are for the module, and for the tests that it adds.
        for flag in ("--discover", "--run", "--source", "--test", "--source-format"):
            parser.add_argument(flag, help=SUPPRESS)
        parser.add_argument("--mask", action="append", default=[], help=SUPPRESS)

    def run(self, session: Session) -> int:
        # `symtest --help` and completion import every command.
        from ._discovering import discover
        from ._request import Request
        from ._running import Target, run_test

        options = session.options
        if options.run:
            if not options.source or not options.test:
                raise SymtestError("--run needs --source and --test")
            target = Target(options.source, options.test, options.source_format, options.mask)
            return run_test(Request.read(Path(options.run)), target, session)
        if options.discover:
            # CMake would take what a plugin prints for code.
            with contextlib.redirect_stdout(sys.stderr):
                code = discover(Request.read(Path(options.discover)), session)
        else:
            code = Path(__file__).with_name("Symtest.cmake").read_text(encoding="utf-8")
        sys.stdout.buffer.write(code.encode(errors="surrogateescape"))
        return 0

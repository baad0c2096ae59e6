"""Every run imports this module, so the rest of the package is imported only if it is asked for."""

import contextlib
from argparse import ArgumentError, ArgumentParser

from symtest import Case, Session, hookimpl


@hookimpl(trylast=True)
def symtest_add_arguments(parser: ArgumentParser) -> None:
    with contextlib.suppress(ArgumentError):  # A plugin's own flag of that name wins.
        parser.add_argument(
            "--changed",
            action="store_true",
            dest="only_changed",
            help="leave out tests that passed before and whose inputs are the same",
        )


@hookimpl(tryfirst=True)
def symtest_plan(session: Session, cases: list[Case]) -> None:
    if session.option("only_changed"):
        from .running import ChangedRun

        ChangedRun.of(session).take_over(cases)

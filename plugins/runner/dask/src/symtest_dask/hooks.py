from __future__ import annotations

from argparse import ArgumentParser

from symtest import Session, SymtestError, hookimpl
from symtest_flags import Flags


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--scheduler",
        metavar="ADDRESS",
        help="Dask's, or its scheduler file (default: a local cluster)",
    )
    add("--worker-wait", metavar="DURATION", help="how long Dask may have no worker (default: 60s)")


@hookimpl
def symtest_configure(session: Session) -> None:
    if session.option("scheduler") and Flags.of(session).execution_mode != "dask":
        raise SymtestError("--scheduler needs --execution-mode dask")

from __future__ import annotations

from argparse import ArgumentParser

from symtest import Session, SymtestError, hookimpl
from symtest_flags import Facts, Flags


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
    uses_dask = Flags.of(session).execution_mode == "dask"
    if session.option("scheduler") and not uses_dask:
        raise SymtestError("--scheduler needs --execution-mode dask")
    if uses_dask and not session.option("scheduler") and not Facts.of(session).only_loads:
        from ._forking import start_method

        start_method(session)

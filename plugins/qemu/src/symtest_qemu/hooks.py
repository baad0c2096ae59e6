from __future__ import annotations

from argparse import ArgumentParser

from symtest import hookimpl


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--keep-vm", action="store_true", help="keep a failed test's VM for `symtest vm shell`"
    )

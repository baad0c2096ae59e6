"""Options that several commands share. Each set includes the one before it."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction

from symtest import Loader, Plugins, Reporter, Selector


def positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_loading_arguments(parser: ArgumentParser, plugins: Plugins, *, paths: bool = True) -> None:
    if paths:
        parser.add_argument(
            "paths", nargs="*", metavar="PATH", help="spec files, or folders to search"
        )
    parser.add_argument(
        "-w", "--workspace", metavar="DIR", help="the folder that paths and case files start from"
    )
    for loader in plugins.all(Loader).values():
        loader.add_arguments(parser)


def add_selecting_arguments(parser: ArgumentParser, plugins: Plugins) -> None:
    add_loading_arguments(parser, plugins)
    for selector in plugins.all(Selector).values():
        selector.add_arguments(parser)
    parser.add_argument("--history-dir", metavar="DIR", help="where run times are kept")
    parser.add_argument("--allow-empty", action="store_true", help="pass if no test is selected")


def add_running_arguments(parser: ArgumentParser, plugins: Plugins) -> None:
    add_selecting_arguments(parser, plugins)
    parser.add_argument("-p", "--parallel", action=BooleanOptionalAction, help="run tests at once")
    parser.add_argument(
        "--workers", type=positive, metavar="N", help="how many (default: the CPUs)"
    )
    parser.add_argument("-j", type=positive, metavar="N", help="short for --parallel --workers N")
    parser.add_argument(
        "--execution-mode",
        choices=plugins.names("executor"),
        help="where parallel tests run (default: thread)",
    )
    parser.add_argument(
        "--output-format",
        choices=("text", "json", "html", "none"),
        help="what goes to stdout; with json or html, progress goes to stderr",
    )
    parser.add_argument("--fail-fast", action="store_true", help="start no test after a failure")
    parser.add_argument("--repeat", type=positive, metavar="N", help="run each test N times")
    for flag, which in (("--error-analysis", "failing"), ("--error-analysis-all", "all")):
        description = f"report error statistics of {which} comparisons"
        parser.add_argument(flag, action=BooleanOptionalAction, help=description)
    parser.add_argument("-v", "--verbose", action="store_true", help="show more")
    plugins.hook.symtest_add_arguments(parser=parser)
    for reporter in plugins.all(Reporter).values():
        reporter.add_arguments(parser)

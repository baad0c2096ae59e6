"""Options that several commands share. Each set includes the one before it."""

from argparse import ArgumentParser

from symtest import Loader, Plugins, Reporter, Selector
from symtest_flags import add_flags


def add_loading_arguments(parser: ArgumentParser, plugins: Plugins, *, paths: bool = True) -> None:
    if paths:
        add_flags(parser, "paths")
    add_flags(parser, "--workspace", "--var", "--env", "--keep-work")
    for loader in plugins.all(Loader).values():
        loader.add_arguments(parser)


def add_selecting_arguments(parser: ArgumentParser, plugins: Plugins) -> None:
    add_loading_arguments(parser, plugins)
    for selector in plugins.all(Selector).values():
        selector.add_arguments(parser)
    add_flags(parser, "--history-dir", "--allow-empty")


def add_running_arguments(parser: ArgumentParser, plugins: Plugins) -> None:
    add_selecting_arguments(parser, plugins)
    add_flags(parser, "--parallel", "--workers", "-j")
    add_flags(parser, "--execution-mode", choices=plugins.names("executor"))
    add_flags(parser, "--output-format", "--fail-fast", "--repeat", "--verbose")
    for reporter in plugins.all(Reporter).values():
        reporter.add_arguments(parser)
    add_testing_arguments(parser, plugins)  # Last, since some of these yield to a namesake.


def add_testing_arguments(parser: ArgumentParser, plugins: Plugins) -> None:
    """Of the running options, those that neither choose, schedule nor report tests."""
    add_flags(parser, "--error-analysis", "--error-analysis-all")
    plugins.hook.symtest_add_arguments(parser=parser)

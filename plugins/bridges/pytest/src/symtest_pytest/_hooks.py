from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import NoReturn

import pytest

from symtest import Plugins, Session, SymtestError
from symtest_documents import DOCUMENT_SUFFIXES
from symtest_flags import add_setting_flags
from symtest_run import Run, add_loading_arguments, add_running_arguments, add_testing_arguments
from symtest_schedule.on_demand import OnDemand
from symtest_secrets import shown

from ._items import RUN, TESTS, UPDATED, CaseItem, SpecFile, SpecFolder


def pytest_addoption(parser: pytest.Parser) -> None:
    description = "options of `symtest run`, such as --var or --workspace"
    parser.addoption("--symtest-args", default="", metavar="ARGS", help=description)


def pytest_configure(config: pytest.Config) -> None:
    try:
        plugins = Plugins().activate()
        session = Session(plugins, _options(config.getoption("symtest_args"), plugins))
        config.add_cleanup(session.__exit__)
        config.stash[RUN] = run = Run(session, quiet=True, forgetful=True)
        config.stash[TESTS] = OnDemand(run)
        config.stash[UPDATED] = set()
        run.configure()
        run.start([], {})
    except (SymtestError, ValueError) as error:
        raise pytest.UsageError(str(error)) from None


class _Parser(ArgumentParser):
    """Raises where argparse would exit, which pytest takes for a crash of its own."""

    def error(self, message: str) -> NoReturn:
        raise SymtestError(f"--symtest-args: {message}")


def _options(text: str, plugins: Plugins) -> Namespace:
    """Choosing, scheduling and reporting are pytest's job, so those options are refused."""
    add_running_arguments(parser := _Parser(add_help=False), plugins)
    parser.set_defaults(no_config=True)
    add_loading_arguments(honoured := ArgumentParser(), plugins, paths=False)
    add_testing_arguments(honoured, plugins)
    add_setting_flags(parser)
    add_setting_flags(honoured)
    options, usual = parser.parse_args(shlex.split(text)), vars(parser.parse_args([]))
    for name in sorted(usual.keys() - vars(honoured.parse_args([]))):
        if getattr(options, name) != usual[name]:
            parser.error(
                f"{name.replace('_', '-')!r} cannot be given here;"
                " choosing, scheduling and reporting tests are left to pytest"
            )
    return options


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    ours = [item for item in items if isinstance(item, CaseItem)]
    key = config.stash[RUN].session.key
    try:
        planned = set(map(key, config.stash[TESTS].plan([item.case for item in ours])))
    except SymtestError as error:
        raise pytest.UsageError(shown(str(error), config.stash[RUN].session)) from None
    if dropped := {item for item in ours if key(item.case) not in planned}:
        config.hook.pytest_deselected(items=list(dropped))
        items[:] = [item for item in items if item not in dropped]


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return SpecFolder.from_parent(parent, path=path) if _is_suite(path, parent) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # As for `symtest run`, a document that is named on the command line may have any name.
    is_named = parent.session.isinitpath(file_path) and file_path.suffix in DOCUMENT_SUFFIXES
    if is_named or _is_suite(file_path, parent):
        return SpecFile.from_parent(parent, path=file_path)
    return None


def _is_suite(path: Path, parent: pytest.Collector) -> bool:
    root = next(filter(parent.session.isinitpath, (path, *path.parents)), path.parent)
    try:
        return parent.config.stash[RUN].is_suite(path, root)
    except SymtestError as error:
        raise parent.CollectError(str(error)) from None

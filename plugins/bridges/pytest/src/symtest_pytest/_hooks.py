from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pytest

from symtest import Loader, Plugins, Session, SymtestError
from symtest_run import Run, add_loading_arguments, add_running_arguments, add_testing_arguments
from symtest_schedule.on_demand import OnDemand

from ._items import RUN, TESTS, CaseItem, SpecFile, SpecFolder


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
        run.configure()
        run.start([], {})
    except (SymtestError, ValueError) as error:
        raise pytest.UsageError(str(error)) from None


def _options(text: str, plugins: Plugins) -> Namespace:
    """Choosing, scheduling and reporting are pytest's job, so those options are refused."""
    add_running_arguments(parser := ArgumentParser("--symtest-args"), plugins)
    parser.set_defaults(no_config=True)
    add_loading_arguments(honoured := ArgumentParser(), plugins, paths=False)
    add_testing_arguments(honoured, plugins)
    options, usual = parser.parse_args(shlex.split(text)), vars(parser.parse_args([]))
    for name in sorted(usual.keys() - vars(honoured.parse_args([]))):
        if getattr(options, name) != usual[name]:
            raise SymtestError(f"--symtest-args: {name.replace('_', '-')} is left to pytest")
    return options


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    ours = [item for item in items if isinstance(item, CaseItem)]
    key = config.stash[RUN].session.key
    planned = set(map(key, config.stash[TESTS].plan([item.case for item in ours])))
    if dropped := {item for item in ours if key(item.case) not in planned}:
        config.hook.pytest_deselected(items=list(dropped))
        items[:] = [item for item in items if item not in dropped]


def pytest_sessionfinish(session: pytest.Session) -> None:
    run, terminal = session.config.stash[RUN], session.config.get_terminal_writer
    for problem in run.finish().errors:
        terminal().line(f"\nsymtest: {problem}", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
    for warning in run.session.warnings:
        terminal().line(f"\nsymtest: warning: {warning}", yellow=True)


def _claimant(path: Path, session: Session) -> Loader | None:
    return next((each for each in session.plugins.all(Loader).values() if each.claims(path)), None)


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if _claimant(path, parent.config.stash[RUN].session):
        return SpecFolder.from_parent(parent, path=path)
    return None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    run = parent.config.stash[RUN]
    session = run.session
    if not (loader := _claimant(file_path, session)):
        # As for `symtest run`, a case file that is named may have any name.
        is_spec = parent.session.isinitpath(file_path) and file_path.suffix in (
            ".yaml",
            ".yml",
            ".json",
            ".jsonc",
        )
        return SpecFile.from_parent(parent, path=file_path) if is_spec else None
    # A case file that another imports is not also a suite of its own.
    if loader.fallback and not parent.session.isinitpath(file_path):
        folder = next(
            (each for each in file_path.parents if parent.session.isinitpath(each)),
            file_path.parent,
        )
        suite = session.shared((__name__, folder), lambda: run.discover([str(folder)]))
        if (
            str(file_path) in suite.files
            and all(case.source != str(file_path) for case in suite.cases)
            and not suite.errors
        ):
            return None
    return SpecFile.from_parent(parent, path=file_path)

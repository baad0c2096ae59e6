from __future__ import annotations

import shlex
from argparse import ArgumentParser
from pathlib import Path

import pytest

from symtest import Loader, Plugins, Session, SymtestError
from symtest_run import add_running_arguments, discover

from ._items import SESSION, SpecFile, SpecFolder

_HONOURED = {
    "workspace", "var", "env", "arch", "plugin_dir", "update_baseline", "yes", "keep_work",
    "keep_vm", "error_analysis", "error_analysis_all",
}  # fmt: skip


def pytest_addoption(parser: pytest.Parser) -> None:
    description = "options of `symtest run`, such as --var or --workspace"
    parser.addoption("--symtest-args", default="", metavar="ARGS", help=description)


def pytest_configure(config: pytest.Config) -> None:
    try:
        add_running_arguments(
            parser := ArgumentParser("--symtest-args"), plugins := Plugins().activate()
        )
        parser.set_defaults(quiet=True, no_config=True, forgetful=True)
        options = parser.parse_args(shlex.split(config.getoption("symtest_args")))
        usual = vars(parser.parse_args([]))
        for name in sorted(usual.keys() - _HONOURED):
            if getattr(options, name) != usual[name]:
                raise SymtestError(f"--symtest-args: {name.replace('_', '-')} is left to pytest")
        config.stash[SESSION] = session = Session(plugins, options)
        config.add_cleanup(session.__exit__)
        plugins.hook.symtest_configure(session=session)
    except (SymtestError, ValueError) as error:
        raise pytest.UsageError(str(error)) from None


def pytest_sessionfinish(session: pytest.Session) -> None:
    for problem in session.config.stash[SESSION].tear_down():
        session.config.get_terminal_writer().line(f"\nsymtest: {problem}", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def _claimant(path: Path, session: Session) -> Loader | None:
    return next((each for each in session.plugins.all(Loader).values() if each.claims(path)), None)


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if _claimant(path, parent.config.stash[SESSION]):
        return SpecFolder.from_parent(parent, path=path)
    return None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    session = parent.config.stash[SESSION]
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
        suite = session.shared((__name__, folder), lambda: discover(session, [str(folder)]))
        if (
            str(file_path) in suite.files
            and all(case.source != str(file_path) for case in suite.cases)
            and not suite.errors
        ):
            return None
    return SpecFile.from_parent(parent, path=file_path)

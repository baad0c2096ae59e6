"""symtest-cli's base classes for runners, on the shared engine."""

from __future__ import annotations

import functools
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import Case, Problem, Report, Session, Suite, SymtestError
from symtest_run import Run, open_session

from . import _folders
from ._details import results_of
from ._overriding import Overriding
from ._tests import Tests, state_of
from .assertions import Assertions
from .logs import Progress, get_logger
from .setups import EnvironmentSetup, SetupManager

_OPTIONS = {
    "test_case_filter": "test_case",
    "test_case_tag_filter": "tag",
    "plugin_dirs": "plugin_dir",
    "with_deps": "with_deps",
    "history_dir": "history_dir",
    "update_baseline": "update_baseline",
    "update_history": "update_history",
    "error_analysis": "error_analysis",
    "error_analysis_all": "error_analysis_all",
    "last_failed": "last_failed",
    "resume": "resume",
}
"""A runner's attributes, and the options of a run that they set."""
_COUNTS = ("total", "passed", "failed", "xfailed", "xpassed", "updated")
_USUAL_THRESHOLD = 1.5


class BaseRunner(ABC):
    """Supply `load_test_cases` and `run_single_test`. Further keywords are options of a run."""

    _uses_the_engine = False
    """Whether there is an inherited `run_single_test`, which runs a test's commands."""

    def __init__(
        self,
        config_file: str | os.PathLike[str],
        workspace: str | os.PathLike[str] | None = None,
        test_case_filter: Sequence[str] | None = None,
        test_case_tag_filter: Sequence[str] | None = None,
        with_deps: bool = False,
        history_dir: str | os.PathLike[str] | None = None,
        regression_threshold: float = _USUAL_THRESHOLD,
        update_baseline: bool = False,
        update_history: bool = False,
        error_analysis: bool = False,
        error_analysis_all: bool = False,
        last_failed: bool = False,
        resume: bool = False,
        plugin_dirs: Sequence[str] | None = None,
        **options: Any,
    ) -> None:
        self.config_file = config_file
        self.workspace = Path(workspace or ".")
        self.test_case_filter = test_case_filter
        self.test_case_tag_filter = test_case_tag_filter
        self.with_deps = with_deps
        self.history_dir = history_dir
        self.regression_threshold = regression_threshold
        self.update_baseline = update_baseline
        self.update_history = update_history
        self.error_analysis = error_analysis
        self.error_analysis_all = error_analysis_all
        self.last_failed = last_failed
        self.resume = resume
        self.plugin_dirs = list(plugin_dirs or ())
        self.assertions = Assertions()
        self.setup_manager = SetupManager()
        self.test_cases: list[Any] = []
        self.results: dict[str, Any] = {**dict.fromkeys(_COUNTS, 0), "details": []}
        self._options = options
        self._warnings: list[Problem] = []
        self._overriding: Overriding | None = None
        self._left_as: list[tuple[object, str]] | None = None
        """`test_cases` as loading or the last run left it."""
        self._edited: list[Any] | None = None
        """`test_cases` as the caller changed it. It holds until the next `load_test_cases`."""
        self._filtered_out: list[Any] = []
        self._options_of_the_run: dict[str, Any] | None = None
        """While its setups are in force."""
        self._file_setup: EnvironmentSetup | None = None
        self._file_variables: dict[str, Any] = {}

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        # An inherited one is wrapped already, and a copy of it would hide a sibling's.
        owner = next(each for each in cls.__mro__ if "load_test_cases" in vars(each))
        if owner is cls or not issubclass(owner, BaseRunner):
            cls.load_test_cases = _noting_the_result(cls.load_test_cases)  # type: ignore[method-assign]

    @property
    def config_path(self) -> Path:
        return Path(self.workspace or ".", self.config_file)

    @config_path.setter
    def config_path(self, path: str | os.PathLike[str]) -> None:
        self.config_file = os.path.abspath(path)

    @abstractmethod
    def load_test_cases(self) -> None:
        """Fill `test_cases`."""

    @abstractmethod
    def run_single_test(self, case: Any) -> dict[str, Any]:
        """Run one item of `test_cases`, and return a dictionary with at least its `status`."""

    def load_setup_from_config(self, config: Mapping[str, Any]) -> None:
        """Add its `setup` to `setup_manager`, in place of that of an earlier load."""
        variables = dict((config.get("setup") or {}).get("environment_variables") or {})
        if variables == self._file_variables:
            return
        if self._file_setup in self.setup_manager.setups:
            self.setup_manager.setups.remove(self._file_setup)
        self._file_variables = variables
        self._file_setup = EnvironmentSetup({"environment_variables": dict(variables)})
        if variables:
            self.setup_manager.add_setup(self._file_setup)

    def run_tests(self) -> bool:
        return self._run()

    def _is_overridden(self) -> bool:
        """Whether `run_single_test` is the caller's own."""
        return True

    def _session(self, **overrides: Any) -> Session:
        options = self._current_options() | overrides
        return open_session(paths=[os.fspath(self.config_file)], **options)

    def _current_options(self) -> dict[str, Any]:
        options = dict(self._options)
        for attribute, option in _OPTIONS.items():
            if value := getattr(self, attribute):
                is_one_name = attribute.endswith("_filter") and isinstance(value, str)
                options[option] = [value] if is_one_name else value
        if self.regression_threshold != _USUAL_THRESHOLD:
            options["regression_threshold"] = self.regression_threshold
        # A rerun command names a workspace only if it must.
        if self.workspace and self.workspace != Path("."):
            options["workspace"] = os.fspath(self.workspace)
        return options

    def _tests(self, run: Run) -> Tests:
        return Tests(
            run,
            Path(os.path.abspath(self.config_path)),
            self._with_current_setup,
            uses_the_engine=self._uses_the_engine,
            is_overridden=self._is_overridden(),
        )

    def _with_current_setup(self, case: Case) -> Case:
        """A case holds its file's setup, which the caller may since have changed or removed."""
        setup, variables = self._file_setup, {}
        if setup and setup in self.setup_manager.setups:
            variables = setup.config.get("environment_variables", {})
        if self._options_of_the_run is not None:  # A later setup or an override may have spoken.
            variables = {name: os.environ[name] for name in variables if name in os.environ}
        kept = {k: v for k, v in case.default_environment.items() if k not in self._file_variables}
        current = kept | {name: str(value) for name, value in variables.items()}
        is_same = current == case.default_environment
        return case if is_same else replace(case, default_environment=current)

    def _note_the_tests(self) -> None:
        self._left_as = [*map(state_of, self.test_cases)]

    def _tests_were_edited(self) -> bool:
        return self._left_as is not None and self._left_as != [*map(state_of, self.test_cases)]

    def _items(self) -> list[Any]:
        """Those that the caller has edited, or else a fresh load."""
        if self._tests_were_edited():
            # The next run may have another filter.
            chosen = {*map(id, self.test_cases)}
            rest = [item for item in self._filtered_out if id(item) not in chosen]
            self._edited = [*self.test_cases, *rest]
        if self._edited is not None:
            return self._edited
        early = list(self.test_cases) if self._left_as is None else []
        self.load_test_cases()
        self.test_cases = list(self.test_cases)
        if not all(item in self.test_cases for item in early):
            raise SymtestError(
                "load_test_cases() has replaced the tests that were put in test_cases;"
                " call it first, and change test_cases after that"
            )
        return self.test_cases

    def _run(self, **overrides: Any) -> bool:
        self.results = {**self.results, **dict.fromkeys(_COUNTS, 0), "details": []}
        items = self._items()
        with self._session(**overrides) as session:
            run = Run(session)
            tests = self._tests(run)
            try:
                run.configure()
                suite = tests.suite(items)
            except SymtestError as error:
                raise SystemExit(str(error)) from None
            cases = _selected(run, suite)
            self.test_cases = [tests.items[session.key(case)] for case in cases]
            chosen = {*map(id, self.test_cases)}
            self._filtered_out = [item for item in items if id(item) not in chosen]
            self._note_the_tests()
            try:
                self._set_up()
                session.environment = dict(os.environ)
                if self._tests_were_edited():  # By a setup.
                    cases = tests.suite(self.test_cases).cases
                report = self._execute(run, tests, [*map(self._with_current_setup, cases)])
            finally:
                self._overriding = self._options_of_the_run = None
                self._note_the_tests()
                self.setup_manager.teardown_all()
        of_tests = [warning for result in report.results for warning in result.warnings]
        for warning in [*dict.fromkeys([*self._warnings, *session.warnings]), *of_tests]:
            get_logger().warning("%s", warning)
        return report.ok and bool(cases) and not self.results["failed"]

    def _set_up(self) -> None:
        before = self._current_options()
        self.setup_manager.setup_all()
        if self._current_options() != before:
            raise SymtestError("a setup has changed the runner's options; set them before the run")
        self._options_of_the_run = before

    def _execute(self, run: Run, tests: Tests, cases: Sequence[Case]) -> Report:
        planned = [*map(id, self.test_cases)]
        if self._is_overridden():
            self._overriding = Overriding(run, tests, self.run_single_test)
            self._overriding.take_over()
        report = run.execute(cases, {"log": Progress()})
        results = results_of(report, run.session)
        if self._overriding:
            self._overriding.add_answers(report, results["details"])
        # An override may have counted or listed something by itself.
        for name in (*_COUNTS, "details"):
            results[name] += self.results[name]
        self.results.update(results)
        if planned != [*map(id, self.test_cases)]:
            raise SymtestError("tests cannot be added to or taken from test_cases while they run")
        return report


def _noting_the_result(load: Callable[..., Any]) -> Callable[..., Any]:
    """Any `load_test_cases` tells the runner what it left, so that a later edit shows."""

    @functools.wraps(load)
    def load_and_note(self: BaseRunner, *args: Any, **keywords: Any) -> Any:
        returned = load(self, *args, **keywords)
        self._edited, self._filtered_out = None, []
        self._note_the_tests()
        return returned

    return load_and_note


def _selected(run: Run, suite: Suite) -> list[Case]:
    try:
        return run.select(suite)
    except SymtestError as error:
        run.session.warn(str(error))
        return []


class ParallelRunner(BaseRunner):
    lock = threading.RLock()
    """For a subclass's threads. It is the class's, so that a runner can be pickled."""

    def __init__(
        self,
        config_file: str | os.PathLike[str],
        workspace: str | os.PathLike[str] | None = None,
        max_workers: int | None = None,
        execution_mode: str = "thread",
        error_analysis: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(config_file, workspace, error_analysis=error_analysis, **options)
        self.max_workers = max_workers
        self.execution_mode = execution_mode

    def run_tests(self) -> bool:
        # A class that was registered by hand exists only in this process.
        mode = "thread" if _folders.by_hand or _folders.further_folders else self.execution_mode
        return self._run(parallel=True, workers=self.max_workers, execution_mode=mode)

    def run_tests_sequential(self) -> bool:
        return self._run()

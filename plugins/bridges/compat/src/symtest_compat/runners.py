"""symtest-cli's runner classes, on the shared engine."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from typing import Any

from symtest import Case, Session, SymtestError
from symtest_report_json import as_data
from symtest_run import Run, open_session

from . import _folders
from .setups import SetupManager

_OPTIONS = {
    "test_case_filter": "test_case",
    "test_case_tag_filter": "tag",
    "plugin_dirs": "plugin_dir",
}
_log = logging.getLogger("symtest")


class JSONRunner:
    def __init__(
        self,
        config_file: str | os.PathLike[str] = "test_cases.json",
        workspace: str | os.PathLike[str] | None = None,
        *,
        variables: Mapping[str, object] | None = None,
        **options: Any,
    ) -> None:
        self.config_file = config_file
        self.workspace = workspace
        self.setup_manager = SetupManager()
        self.test_cases: list[Case] = []
        self.results: dict[str, Any] = {"total": 0, "passed": 0, "failed": 0, "details": []}
        self._options = {_OPTIONS.get(name, name): value for name, value in options.items()}
        self._options["var"] = [f"{name}={value}" for name, value in (variables or {}).items()]

    def load_test_cases(self) -> None:
        with self._session() as session:
            self._load(Run(session))

    def run_tests(self) -> bool:
        return self._run()

    def _session(self, **overrides: Any) -> Session:
        paths = [os.fspath(self.config_file)]
        return open_session(paths=paths, workspace=self.workspace, **self._options | overrides)

    def _load(self, run: Run) -> list[Case]:
        """The selected cases."""
        try:
            run.configure()
            suite = run.load()
        except SymtestError as error:
            raise SystemExit(str(error)) from None
        self.test_cases = suite.cases
        try:
            return run.select(suite)
        except SymtestError as error:
            run.session.warn(str(error))
            return []

    def _run(self, **overrides: Any) -> bool:
        with self._session(**overrides) as session:
            cases = self._load(run := Run(session))
            try:
                self.setup_manager.setup_all()
                session.environment = dict(os.environ)
                report = run.execute(cases, {})
            finally:
                self.setup_manager.teardown_all()
            self.results = as_data(report, session)
        for warning in [
            *session.warnings,
            *(w for result in report.results for w in result.warnings),
        ]:
            _log.warning("%s", warning)
        return report.ok and bool(cases)


class YAMLRunner(JSONRunner):
    def __init__(
        self, config_file: str | os.PathLike[str] = "test_cases.yaml", *args: Any, **options: Any
    ) -> None:
        super().__init__(config_file, *args, **options)


class ParallelJSONRunner(JSONRunner):
    def __init__(
        self,
        config_file: str | os.PathLike[str] = "test_cases.json",
        workspace: str | os.PathLike[str] | None = None,
        max_workers: int | None = None,
        execution_mode: str = "thread",
        **options: Any,
    ) -> None:
        super().__init__(config_file, workspace, **options)
        self.max_workers = max_workers
        self.execution_mode = execution_mode

    def run_tests(self) -> bool:
        # A class that was registered by hand exists only in this process.
        mode = "thread" if _folders.by_hand or _folders.further_folders else self.execution_mode
        return self._run(parallel=True, workers=self.max_workers, execution_mode=mode)

    def run_tests_sequential(self) -> bool:
        return self._run()


class ParallelYAMLRunner(ParallelJSONRunner):
    def __init__(
        self, config_file: str | os.PathLike[str] = "test_cases.yaml", *args: Any, **options: Any
    ) -> None:
        super().__init__(config_file, *args, **options)

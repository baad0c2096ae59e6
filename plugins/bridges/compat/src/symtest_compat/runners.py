"""symtest-cli's runners of case files."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from symtest import Session, SymtestError
from symtest_cases.entries import Entry
from symtest_documents import DOCUMENT_SUFFIXES, plain, read_document
from symtest_run import Run

from ._details import detail_of
from ._loaded import LoadedCase, loaded
from .base_runners import BaseRunner, ParallelRunner
from .logs import get_logger


class JSONRunner(BaseRunner):
    _uses_the_engine = True

    def __init__(
        self,
        config_file: str | os.PathLike[str] = "test_cases.json",
        workspace: str | os.PathLike[str] | None = None,
        *,
        variables: Mapping[str, object] | None = None,
        **options: Any,
    ) -> None:
        options["var"] = [f"{name}={value}" for name, value in (variables or {}).items()]
        super().__init__(config_file, workspace, **options)

    def load_test_cases(self) -> None:
        with self._session(update_baseline=False) as session:
            session.facts[Entry] = True
            run = Run(session)
            try:
                run.configure()
                self.test_cases = [*map(loaded, run.load().cases)]
            except SymtestError as error:
                raise SystemExit(str(error)) from None
        self._warnings = session.warnings
        self.load_setup_from_config(self._config(self.test_cases))

    def _config(self, cases: Sequence[LoadedCase]) -> dict[str, Any]:
        """What `load_setup_from_config` gets. An override may look for keys of its own."""
        setups = [case.origin.entry.setup if case.origin.entry else {} for case in cases]
        config: dict[str, Any] = {}
        method = getattr(self.load_setup_from_config, "__func__", None)
        is_needed = method is not BaseRunner.load_setup_from_config or not cases
        if is_needed and self.config_path.suffix.lower() in DOCUMENT_SUFFIXES:
            config = plain(read_document(self.config_path))
        # A folder may hold files with different setups, and each case has its own already.
        if setups and all(setup == setups[0] for setup in setups):
            config["setup"] = {**(config.get("setup") or {}), "environment_variables": setups[0]}
        return config

    def run_single_test(self, case: Any) -> dict[str, Any]:
        """Its `status` does not yet take `expected_failure` into account."""
        options, of_the_run = self._current_options(), self._options_of_the_run or {}
        if self._overriding and options == of_the_run:
            return self._overriding.run_inherited(case)
        if self._overriding and options.get("workspace") != of_the_run.get("workspace"):
            raise SymtestError("the workspace cannot change during a run; use a runner for each")
        # Outside a run, or with an option that an override has changed, it is a run of its own.
        with self._session(forgetful=True) as session:
            detail = self._run_alone(case, session)
        for warning in [*session.warnings, *detail["warnings"]]:
            get_logger().warning("%s", warning)
        return detail

    def _run_alone(self, item: object, session: Session) -> dict[str, Any]:
        run = Run(session)
        run.configure()
        case = self._tests(run).build_late(item)
        if case.expected_failure is not None:  # Its wrong result must not become the baseline.
            session.accepts_baselines = False
        case = replace(case, expected_failure=None, needs=case.needs._replace(depends_on=()))
        results = run.execute([case], {}).results
        return detail_of(next((r for r in results if r.status.fails_run), results[0]), session)

    def _is_overridden(self) -> bool:
        return getattr(self.run_single_test, "__func__", None) is not _RUN_SINGLE_TEST


_RUN_SINGLE_TEST = JSONRunner.run_single_test
"""Kept apart, since a program may also assign to the method of this very class."""


class YAMLRunner(JSONRunner):
    def __init__(
        self, config_file: str | os.PathLike[str] = "test_cases.yaml", *args: Any, **options: Any
    ) -> None:
        super().__init__(config_file, *args, **options)


class ParallelJSONRunner(JSONRunner, ParallelRunner):
    def __init__(
        self,
        config_file: str | os.PathLike[str] = "test_cases.json",
        workspace: str | os.PathLike[str] | None = None,
        max_workers: int | None = None,
        execution_mode: str = "thread",
        **options: Any,
    ) -> None:
        super().__init__(
            config_file,
            workspace,
            max_workers=max_workers,
            execution_mode=execution_mode,
            **options,
        )


class ParallelYAMLRunner(ParallelJSONRunner):
    def __init__(
        self, config_file: str | os.PathLike[str] = "test_cases.yaml", *args: Any, **options: Any
    ) -> None:
        super().__init__(config_file, *args, **options)

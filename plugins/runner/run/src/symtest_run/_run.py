"""A run: load, select, plan, execute, settle, report. Every way to run tests goes through here."""

from __future__ import annotations

import threading
import time
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from symtest import (
    Case,
    Executor,
    Invalid,
    Loader,
    Plugins,
    Problem,
    Report,
    Reporter,
    Result,
    Selector,
    Session,
    Suite,
    SymtestError,
)
from symtest_baselines import Sharers
from symtest_flags import Facts, Flags, Overrides, Settings, set_flags
from symtest_masking import Secrets
from symtest_project import lazy_names
from symtest_secrets import real, shown

from ._audience import Audience
from ._discovery import discover, is_suite
from ._formats import loader_named


class Run:
    """`execute(choose())` is a whole run. Keywords set fields of `symtest_flags.Flags`.

    A caller with a loop of its own calls `plan`, `start` and `finish` itself, and gives the run to
    an executor as its listener.
    """

    def __init__(self, session: Session, **flags: Any) -> None:
        self.session = session
        set_flags(session, **flags)
        self._lock = threading.Lock()
        self._audience = Audience(session, {})
        self._planned: Sequence[Case] = ()
        self._results: list[Result] = []
        self._provisional: list[Result] = []
        self._started = self._clock = 0.0

    def configure(self) -> None:
        """Let plugins fill in defaults and refuse options, before anything is loaded."""
        self.session.plugins.hook.symtest_configure(session=self.session)

    def discover(self, paths: Sequence[str] | None = None, *, thorough: bool = False) -> Suite:
        """Like `load`, but leaves errors and warnings in the suite."""
        return discover(self.session, paths, thorough=thorough)

    def is_suite(self, path: Path, root: Path) -> bool:
        """Whether a search of `root` would load this file or folder as a suite of its own."""
        return is_suite(self.session, path, root)

    def load(self, paths: Sequence[str] | None = None) -> Suite:
        """The tests under these paths, else under the session's. Raises Invalid for a bad spec."""
        return self._sound(self.discover(paths))

    def reload(self, case: Case) -> Suite:
        """Like `load`, for the spec of a test that may have been given its format by a flag."""
        format = case.format if case.format in lazy_names(self.session) else None
        return self._sound(discover(self.session, [case.source], thorough=False, format=format))

    def loader_of(self, case: Case) -> Loader:
        return loader_named(case.format, self.session)

    def _sound(self, suite: Suite) -> Suite:
        for warning in suite.warnings:
            self.session.warn(*warning)
        if suite.errors:
            raise Invalid(shown(suite.errors, self.session))
        return suite

    def adopt(self, cases: Iterable[Case]) -> list[Case]:
        """In place of `load`, for cases that another session has loaded."""
        session, overrides = self.session, Overrides.of(self.session)
        adopted = list(map(overrides._replace(variables={}).apply, map(real, cases)))
        if overrides.variables and not all(_loaded_with(overrides, case) for case in adopted):
            session.warn("variables take effect when tests are loaded, and these had other values")
        flags = Flags.of(session)
        if flags.strict_tests and not all(Settings.of(case).strict for case in adopted):
            raise SymtestError("strict takes effect when tests are loaded, so give it there")
        if flags.secret_variables:
            adopted = [_with_secrets(case, flags.secret_variables) for case in adopted]
        for source in dict.fromkeys(case.source for case in adopted):
            session.plugins.hook.symtest_search(session=session, path=session.workspace / source)
        return adopted

    def select(self, suite: Suite) -> list[Case]:
        """The cases that the options ask for. Choosing none is an error, unless allowed."""
        session = self.session
        Facts.of(session).loaded = suite.cases
        selectors = sorted(session.plugins.all(Selector).values(), key=lambda each: each.order)
        cases: Sequence[Case] = suite.cases
        for selector in selectors:
            cases = selector.select(cases, suite)
        flags = Flags.of(session)
        # A suite may have fewer tests than shards.
        if cases or flags.allow_empty or Facts.of(session).shard:
            return list(cases)
        if not suite.cases:
            raise SymtestError(f"no tests found in {', '.join(flags.paths or '.')}")
        asked = " ".join(filter(None, (selector.describe(session) for selector in selectors)))
        raise SymtestError(f"none of the {len(suite.cases)} tests matches {asked}")

    def choose(self) -> list[Case]:
        """Load and select."""
        return self.select(self.load())

    def plan(self, cases: Sequence[Case]) -> list[Case]:
        """What will run: the cases as often as asked, as the plugins leave them."""
        session = self.session
        session.environment |= Overrides.of(session).environment  # For run-scoped fixtures.
        planned = self._repeated([*map(real, cases)], Flags.of(session).repeat)
        session.plugins.hook.symtest_plan(session=session, cases=planned)
        return planned

    def execute(
        self, cases: Sequence[Case], reporters: Mapping[str, Reporter] | None = None
    ) -> Report:
        """Plan, run and report, by default to every reporter. An interrupt is then raised again."""
        planned = self.plan(cases)
        mode = self._execution_mode()
        executor = Facts.of(self.session).executor or self.session.plugins.get(Executor, mode)
        self.start(planned, reporters)
        try:
            executor.execute(self.session, planned, self)
            self.confirm_updates(executor)
        except (KeyboardInterrupt, SymtestError, BrokenPipeError) as stop:
            self.finish(stop)
            raise
        return self.finish()

    def start(
        self, planned: Sequence[Case], reporters: Mapping[str, Reporter] | None = None
    ) -> None:
        if reporters is None:
            reporters = self.session.plugins.all(Reporter)
        self._audience = Audience(self.session, reporters)
        self._planned, self._results = planned, []
        self._started, self._clock = time.time(), time.monotonic()
        self._audience.tell("start", self.session, shown(planned, self.session))

    def started(self, case: Case) -> None:
        with self._lock:
            self._audience.tell("case_started", shown(case, self.session))

    def finished(self, result: Result) -> Result:
        """Settle a result, which may turn it into a pass, and report it with its secrets masked."""
        with self._lock:
            settle = self.session.plugins.hook.symtest_settle
            result = settle(session=self.session, result=result) or result
            if result.updated and Sharers.of(self.session).is_provisional(result):
                self._provisional.append(result)
                return shown(result, self.session)
            return self._report(result)

    def _report(self, result: Result) -> Result:
        self._results.append(result := shown(result, self.session))
        self._audience.tell("case_finished", result)
        return result

    def _report_the_provisional(self) -> None:
        with self._lock:
            while self._provisional:
                self._report(Sharers.of(self.session).final(self._provisional.pop(0)))

    def confirm_updates(self, executor: Executor) -> None:
        """After the last test: run the updated ones again, and warn of those that still fail."""
        if self.session.accepts_baselines:
            from ._confirming import confirm_updates

            self._report_the_provisional()
            confirm_updates(self._results, executor, self.session)

    def finish(self, stop: BaseException | None = None) -> Report:
        """Tear the run down and report. `stop` is what ended it early."""
        self._report_the_provisional()
        planned, errors = max(len(self._planned), len(self._results)), []
        missing = planned - len(self._results)
        if missing or stop:
            cause = "interrupted" if isinstance(stop, KeyboardInterrupt) else "stopped"
            errors.append(Problem(f"{cause} with {missing} of {planned} tests unfinished"))
        errors += shown(self.session.tear_down(), self.session)
        names = {Path(source).stem for source in {case.source for case in self._planned}}
        report = Report(
            names.pop() if len(names) == 1 else "symtest",
            planned,
            tuple(self._results),
            self._started,
            time.monotonic() - self._clock,
            tuple(errors),
        )
        self._audience.conclude(report)
        if stop is None:
            self._audience.raise_if_broken()
        return report

    def replay(self, report: Report, reporters: Mapping[str, Reporter] | None = None) -> Report:
        """Report on tests that ran elsewhere, and record them as a run here would."""
        cases = [result.case for result in report.results]
        self.session.plugins.hook.symtest_plan(session=self.session, cases=cases)
        self.start(cases, reporters)
        report = shown(report, self.session)
        for result in report.results:
            self.started(result.case)
            self._audience.tell("case_finished", result)
        self._audience.conclude(report)
        self._audience.raise_if_broken()
        return report

    def again(self) -> Run:
        """A run with the same options and secrets, but a session of its own. Close that."""
        plugins = Plugins(self.session.plugins.disabled).activate()
        fresh = Session(plugins, Namespace(**vars(self.session.options)))
        fresh.accepts_baselines = self.session.accepts_baselines
        fresh.facts[Secrets] = Secrets.of(self.session)
        return Run(fresh)

    def _repeated(self, cases: Sequence[Case], times: int) -> list[Case]:
        def copy(case: Case) -> Case:
            # Copies that share a working folder would overwrite each other's files.
            own = (self.session.key(case),) if case.folder else ()
            return replace(case, needs=case.needs._replace(locks=case.needs.locks + own))

        return list(cases) if times == 1 else [copy(case) for _ in range(times) for case in cases]

    def _execution_mode(self) -> str:
        if jobs := Flags.of(self.session).j:
            set_flags(self.session, parallel=True, workers=jobs)
        flags = Flags.of(self.session)
        # symtest-cli ignores its two modes without --parallel.
        if flags.execution_mode in ("thread", "process") and not flags.parallel:
            return "serial"
        return flags.execution_mode


def _loaded_with(overrides: Overrides, case: Case) -> bool:
    used = case.trait(Overrides)
    return used is not None and overrides.variables.items() <= used.variables.items()


def _with_secrets(case: Case, names: Sequence[str]) -> Case:
    settings = Settings.of(case)
    masked = settings._replace(secrets=tuple(dict.fromkeys([*settings.secrets, *names])))
    return replace(case, traits=(masked, *case.traits))

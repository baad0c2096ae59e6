"""The items of `runner.test_cases`, as the cases of one run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from symtest import Case, Invalid, Suite, SymtestError
from symtest_flags import Facts
from symtest_run import Run, check_dependencies, told_apart
from symtest_steps import Outputs
from symtest_steps.sharing import protect_baselines

from ._building import build, stand_in
from ._loaded import LoadedCase, edits


def state_of(item: object) -> tuple[object, str]:
    """Two are equal if the item has not been changed in between."""
    return item, repr(edits(item) if isinstance(item, LoadedCase) else item)


class Tests:
    def __init__(
        self,
        run: Run,
        source: Path,
        adjust: Callable[[Case], Case],
        *,
        uses_the_engine: bool,
        is_overridden: bool,
    ) -> None:
        self._uses_the_engine, self._is_overridden = uses_the_engine, is_overridden
        self._run, self._session = run, run.session
        self._source, self.adjust = source, adjust
        self.items: dict[str, object] = {}
        """By the key of the case that each has become."""

    def suite(self, items: Sequence[object]) -> Suite:
        """Raises SymtestError for what a case file could not say either."""
        suite = Suite(self._session)
        cases = map(self._case, items)
        suite.cases = told_apart(self._run.adopt(map(self.adjust, cases)))
        protect_baselines(suite)
        check_dependencies(suite)
        if suite.errors:
            raise Invalid(suite.errors)
        for warning in suite.warnings:
            self._session.warn(*warning)
        self.items = dict(zip(map(self._session.key, suite.cases), items, strict=True))
        return suite

    def _case(self, item: object) -> Case:
        if not self._uses_the_engine and not isinstance(item, Case):
            return stand_in(item, self._source, self._session)
        try:
            return build(item, self._source, self._session)
        except SymtestError:
            # The override may have its own use for it. If it passes it on, that is the error.
            if not self._is_overridden or isinstance(item, Case):
                raise
            return stand_in(item, self._source, self._session)

    def build_late(self, item: object) -> Case:
        """For a test that is made or changed while the run is under way."""
        (case,) = self._run.adopt([self.adjust(build(item, self._source, self._session))])
        if case.trait(Outputs):
            suite = Suite(self._session)
            suite.cases = [case, *Facts.of(self._session).loaded]
            protect_baselines(suite)
            if suite.errors:
                raise Invalid(suite.errors)
        return case

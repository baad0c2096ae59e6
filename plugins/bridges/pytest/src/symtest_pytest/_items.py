"""Each case is one item."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from symtest import Case, Status
from symtest_explain import explain_text, rerun_command
from symtest_run import Run, distinct_name
from symtest_schedule.on_demand import OnDemand
from symtest_secrets import shown

RUN = pytest.StashKey[Run]()
TESTS = pytest.StashKey[OnDemand]()
UPDATED = pytest.StashKey[set[str]]()
"""The keys of the tests that passed because their baselines were updated."""
_PYTESTS_OWN = (
    "skip",
    "skipif",
    "xfail",
    "parametrize",
    "usefixtures",
    "filterwarnings",
    "timeout",
)


class SymtestWarning(UserWarning):
    pass


class SpecFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        return _items(self)


class SpecFolder(pytest.Directory):
    def collect(self) -> Iterator[pytest.Item]:
        return _items(self)


def _items(spec: pytest.Collector) -> Iterator[pytest.Item]:
    suite = spec.config.stash[RUN].discover([str(spec.path)])
    if suite.errors:
        raise spec.CollectError("\n".join(map(str, shown(suite.errors, suite.session))))
    for warning in shown(suite.warnings, suite.session):
        spec.warn(SymtestWarning(str(warning)))
    spec.config.stash[TESTS].add(suite.cases)
    return (CaseItem.from_parent(spec, name=distinct_name(case), case=case) for case in suite.cases)


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, **more: Any) -> None:
        super().__init__(**more)
        self.case = case
        self.extra_keyword_matches.update(case.tags)
        for tag in case.tags:
            name = re.sub(r"\W", "_", tag).lstrip("_")
            # A tag must not change a verdict by being one of pytest's own marks.
            name = f"tag_{name}" if name in _PYTESTS_OWN or not name else name
            if (line := f"{name}: a symtest tag") not in self.config.getini("markers"):
                self.config.addinivalue_line("markers", line)
            self.add_marker(name)

    def reportinfo(self) -> tuple[Path, int, str]:
        # Given the bare name, `pytest -v` would print its dots as `::`, which selects nothing.
        return self.path, max(self.case.location.line - 1, 0), f"[symtest] {self.name}"

    def runtest(self) -> None:
        session = self.config.stash[RUN].session
        *dependencies, result = self.config.stash[TESTS].results(self.case)
        updated = (each.case for each in (*dependencies, result) if each.updated)
        self.config.stash[UPDATED].update(map(session.key, updated))
        for warning in result.warnings:
            warnings.warn(str(warning), SymtestWarning, stacklevel=1)
        if result.status is Status.SKIPPED:
            for other in dependencies:
                # If that test was not selected, nothing else would show its failure.
                if other.status.fails_run and session.key(other.case) not in self._selected():
                    pytest.fail(f"{result.reason}\n{explain_text(other)}", pytrace=False)
            pytest.skip(result.reason)
        if result.status is Status.XFAILED:
            pytest.xfail(result.case.expected_failure or result.message)
        if result.status.fails_run:
            pytest.fail(explain_text(result, rerun_command(self.case, session)), pytrace=False)

    def _selected(self) -> set[str]:
        session = self.config.stash[RUN].session
        items = (item for item in self.session.items if isinstance(item, CaseItem))
        return session.shared(__name__, lambda: {session.key(item.case) for item in items})

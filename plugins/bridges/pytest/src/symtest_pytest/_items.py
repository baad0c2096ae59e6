"""Each case is one item."""

from __future__ import annotations

import contextlib
import hashlib
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from symtest import Case, Result, Session, Status, run_case
from symtest_documents import locked, state_folder
from symtest_explain import explain_text, rerun_command
from symtest_run import dependencies, discover

SESSION = pytest.StashKey[Session]()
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
    suite = discover(spec.config.stash[SESSION], [str(spec.path)])
    if suite.errors:
        raise spec.CollectError("\n".join(map(str, suite.errors)))
    for warning in suite.warnings:
        spec.warn(SymtestWarning(str(warning)))
    items = [CaseItem.from_parent(spec, name=case.name, case=case) for case in suite.cases]
    for index, needed in dependencies(suite.cases).items():
        items[index].needs = [items[other] for other in needed]
        for item in (items[index], *items[index].needs):
            item.chained = True
    return iter(items)


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, **more: Any) -> None:
        super().__init__(**more)
        self.case = case
        self.needs: list[CaseItem] = []
        self.chained = False
        self._result: Result | None = None
        self.extra_keyword_matches.update(case.tags)
        for tag in case.tags:
            name = re.sub(r"\W", "_", tag).lstrip("_")
            # A tag must not change a verdict by being one of pytest's own marks.
            name = f"tag_{name}" if name in _PYTESTS_OWN or not name else name
            if (line := f"{name}: a symtest tag") not in self.config.getini("markers"):
                self.config.addinivalue_line("markers", line)
            self.add_marker(name)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, max(self.case.location.line - 1, 0), self.case.name

    def runtest(self) -> None:
        session = self.config.stash[SESSION]
        with contextlib.ExitStack() as locks:
            # xdist may give the tests of a chain to several processes, which then take turns.
            for name in sorted({*self.case.needs.locks, *[self.case.source] * self.chained}):
                digest = hashlib.sha256(name.encode()).hexdigest()[:16]
                locks.enter_context(locked(state_folder(session.workspace) / "locks" / digest))
            result = self._run(session)
        for warning in result.warnings:
            warnings.warn(str(warning), SymtestWarning, stacklevel=1)
        if result.status is Status.SKIPPED:
            pytest.skip(result.reason)
        if result.status is Status.XFAILED:
            pytest.xfail(self.case.expected_failure or result.message)
        if result.status.fails_run:
            pytest.fail(explain_text(result, rerun_command(self.case, session)), pytrace=False)

    def _run(self, session: Session) -> Result:
        """What it depends on runs first, unless that has run in this process."""
        for other in self.needs:
            earlier = other._result or other._run(session)
            if earlier.status not in (Status.PASSED, Status.XFAILED):
                reason = f"it depends on {other.case.name!r}, which did not pass"
                # If that test was not selected, nothing else would show its failure.
                if earlier.status.fails_run and other not in self.session.items:
                    pytest.fail(f"{reason}\n{explain_text(earlier)}", pytrace=False)
                return Result(self.case, Status.SKIPPED, reason=reason)
        if not (self.chained and self._result):
            result = run_case(session, self.case)
            result = session.plugins.hook.symtest_settle(session=session, result=result) or result
            if not self.chained:
                return result
            self._result = result
        assert self._result
        return self._result

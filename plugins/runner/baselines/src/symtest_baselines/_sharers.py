"""An update is never made at the cost of another test that has the same baseline."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from symtest import Case, Proposal, Result, Session, Status
from symtest_flags import Facts

from ._applying import apply_in
from ._transaction import Transaction


class _Users:
    """Tests, by the baselines that they declare. Most runs never ask, so it is filled in late."""

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self.added = list(cases)
        self._by_path: dict[Path, list[Case]] = {}

    def of(self, proposals: Sequence[Proposal]) -> Iterator[tuple[Case, str]]:
        """Each test that would see one of these changes, and that change's label."""
        for case in self.added:
            declared = {each for call in case.calls() for each in call.baselines if not each.span}
            for baseline in declared:
                self._by_path.setdefault(Path(os.path.realpath(baseline.path)), []).append(case)
        self.added = []
        for proposal in proposals:
            path = Path(os.path.realpath(proposal.baseline.path))
            for above in (path, *path.parents):
                yield from ((case, proposal.label) for case in self._by_path.get(above, ()))


class Sharers:
    """What one run knows of who relies on which baseline."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._content = _Users()
        """Tests that have passed with their baselines as they now are."""
        self._loaded = _Users(Facts.of(session).loaded)
        self._planned: set[str] = set()
        self._undoable: dict[str, list[Transaction]] = {}
        self._written: dict[Path, str | None] = {}

    @classmethod
    def of(cls, session: Session) -> "Sharers":
        return session.shared(cls, lambda: cls(session))

    def plan(self, cases: Sequence[Case]) -> None:
        self._planned.update(map(self._session.key, cases))

    def note(self, result: Result) -> None:
        if result.status is Status.PASSED:
            self._content.added.append(result.case)

    def objection(self, result: Result) -> str | None:
        """An update that this test's result contradicts is undone as well."""
        key = self._session.key
        for other, label in self._content.of(result.proposals):
            if key(other) == key(result.case):
                continue
            cure = "give each test a baseline of its own"
            if updates := self._undoable.pop(key(other), None):
                for transaction in reversed(updates):
                    transaction.undo()
                undone = f"so its update is undone; {cure}"
                return f"{other.name!r} wants other content in {label}, {undone}"
            return f"{other.name!r} passes with {label} as it is; {cure}"
        return None

    def update(self, result: Result) -> list[str]:
        """Returns warnings. Raises SymtestError, with nothing written, if it cannot be done."""
        key = self._session.key
        others = {key(case): (case, label) for case, label in self._loaded.of(result.proposals)}
        others.pop(key(result.case), None)
        self._session.defer((transaction := Transaction()).close)
        apply_in(transaction, result.proposals, self._written)
        if others.keys() & self._planned:
            self._undoable.setdefault(key(result.case), []).append(transaction)
        else:
            transaction.close()
        left_out = [others[each] for each in others if each not in self._planned]
        return [
            f"{case.name!r} uses {label} too, and is not in this run"
            for case, label in left_out[:3]
        ]

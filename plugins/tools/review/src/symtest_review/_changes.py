"""Proposed changes, from the latest runs here or from an archive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symtest import Proposal, Result, Session, Status, SymtestError
from symtest_archive.files import read
from symtest_archive.reporters import pending_folder
from symtest_baselines import Splices, apply, disagreement, kept_objection
from symtest_secrets import refuse_secrets, shown

from ._declared import Users, check_declared, is_gone, learn_secrets
from ._line_ends import with_local_line_ends

_RECEIPTS = ".receipts"


class Change(NamedTuple):
    """All that one test proposes."""

    result: Result
    stored: Path | None
    """Its file among the pending ones; None if it comes from an archive."""
    objection: str | None = None
    """From another test of its run, which passed with the embedded file that this would change."""

    def accept(self, session: Session) -> None:
        if self.objection:
            raise SymtestError(self.objection)
        if not self.stored:
            check_declared(self.result, session)
        refuse_secrets(self.result.proposals, session)
        receipts = self.stored and self.stored.with_suffix(_RECEIPTS)
        written: dict[Path, str | None] = session.shared(__name__, dict)
        apply(self.result.proposals, written, receipts, splices=Splices.of(session))
        self.reject()

    def reject(self) -> None:
        if self.stored:
            self.stored.unlink(missing_ok=True)
            self.stored.with_suffix(_RECEIPTS).unlink(missing_ok=True)


def changes(session: Session, trouble: list[str]) -> list[Change]:
    """What cannot be read is added to `trouble`, unless it is the archive that was named."""
    if archive := session.option("archive"):
        found = list(_from(session.workspace / archive, None, session))
    else:
        found = []
        for path in pending_folder(session).glob("*.zip"):
            try:
                found += _from(path, path, session)
            except SymtestError as error:
                trouble.append(str(error))
        for change in [each for each in found if is_gone(each.result, session)]:
            session.warn(f"the test {change.result.case.name!r} is gone, so its change is left out")
            found.remove(change)
    # A value may have been declared a secret since the run.
    learn_secrets((change.result for change in found), session)
    found = [change._replace(result=shown(change.result, session)) for change in found]
    return sorted(found, key=lambda change: (change.result.case.source, change.result.case.name))


def _from(path: Path, stored: Path | None, session: Session) -> Iterator[Change]:
    results = read(path, session).report.results
    changed = [_moved(each, session, is_foreign=not stored) for each in results if each.proposals]
    if stored:
        return (Change(each, stored, kept_objection(each, session)) for each in changed)
    return _archived(changed, results, session)


def _moved(result: Result, session: Session, *, is_foreign: bool) -> Result:
    """Other tests of its spec may have been accepted since the run."""

    def moved(proposal: Proposal) -> Proposal:
        local = with_local_line_ends(proposal, session) if is_foreign else proposal
        return Splices.of(session).moved(local)

    failures = (replace(old, proposals=tuple(map(moved, old.proposals))) for old in result.failures)
    return replace(result, failures=tuple(failures))


def _archived(
    changed: Sequence[Result], results: Sequence[Result], session: Session
) -> Iterator[Change]:
    """An archive does not say which tests share an embedded file, so their specs are asked.

    That also loads each of them before any is changed, as the proposals take them to be.
    """
    editing = [each.case for each in changed if any(p.baseline.span for p in each.proposals)]
    formats = {case.format for case in editing}
    passing = [each.case for each in results if each.status is Status.PASSED]
    alike = (case for case in (*editing, *passing) if case.format in formats)
    users, passed = Users(alike, session), set(map(session.key, passing))
    for result in changed:
        objections = (
            disagreement(user, proposal.label, passes=True)
            for proposal in result.proposals
            for user in users.of(proposal)
            if proposal.baseline.span and session.key(user) in passed
        )
        yield Change(result, None, next(objections, None))

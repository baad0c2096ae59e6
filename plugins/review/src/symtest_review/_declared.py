"""An archive comes from elsewhere, so it may change only what the suite here calls a baseline."""

from __future__ import annotations

import os
from pathlib import Path

from symtest import Baseline, Case, Loader, Proposal, Result, Session, SymtestError
from symtest_documents import display
from symtest_run import load


def check_declared(result: Result, session: Session) -> None:
    source = result.case.source
    cases = session.shared((__name__, source), lambda: _by_id(source, session))
    if not (case := cases.get(result.case.id)):
        raise SymtestError(f"{display(source)} has no such test here")
    declared = {baseline for call in case.calls() for baseline in call.baselines}
    links = {Path(each.baseline.path) for each in result.proposals if _is_link(each)}
    for proposal in result.proposals:
        path = Path(proposal.baseline.path)
        if links.intersection(path.parents) or not any(
            _covers(each, proposal) for each in declared
        ):
            edited = " (or it has been edited since the run)" * bool(proposal.baseline.span)
            raise SymtestError(f"{display(path)} is not a baseline of this test{edited}")
        if proposal.baseline.span:
            content = Path(proposal.content or "").read_bytes()
            session.plugins.get(Loader, case.format).check_update(proposal.baseline, content)


def _by_id(source: str, session: Session) -> dict[str, Case]:
    return {case.id: case for case in load(session, [source]).cases}


def _is_link(proposal: Proposal) -> bool:
    return bool(proposal.content and os.path.islink(proposal.content))


def _covers(declared: Baseline, proposal: Proposal) -> bool:
    if proposal.baseline == declared:
        content = proposal.content or ""
        is_new_folder = os.path.isdir(content) and not os.path.lexists(declared.path)
        return not _is_link(proposal) and (os.path.isfile(content) or is_new_folder)
    path = Path(proposal.baseline.path)
    if declared.span or proposal.baseline.span or not path.is_relative_to(declared.path):
        return False
    # An entry of a folder. A link there is replaced only if links are what was compared.
    replaces_link = (proposal.digest or "").startswith("link:")
    target = path.parent if replaces_link else path
    return target.resolve().is_relative_to(Path(declared.path).resolve())

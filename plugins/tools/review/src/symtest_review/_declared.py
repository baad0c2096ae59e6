"""An archive comes from elsewhere, so it may change only what the suite here calls a baseline."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from symtest import Baseline, Case, Proposal, Result, Session, SymtestError
from symtest_baselines import Splices
from symtest_documents import display
from symtest_flags import Variant
from symtest_run import Run


def check_declared(result: Result, session: Session) -> None:
    if not (case := _tests(result.case, session).get(session.key(result.case))):
        raise SymtestError(f"{display(result.case.source)} has no such test here")
    declared = {baseline for call in case.calls() for baseline in call.baselines}
    links = {Path(each.baseline.path) for each in result.proposals if _is_link(each)}
    for proposal in result.proposals:
        path = Path(proposal.baseline.path)
        if links.intersection(path.parents) or not any(
            _covers(each, proposal) for each in declared
        ):
            edited = " (or it has been edited since the run)" if proposal.baseline.span else ""
            raise SymtestError(f"{display(path)} is not a baseline of this test{edited}")
        if proposal.baseline.span:
            content = Path(proposal.content or "").read_bytes()
            baseline = Splices.of(session).moved(proposal).baseline
            Run(session).loader_of(case).check_update(baseline, content)


def is_gone(result: Result, session: Session) -> bool:
    try:
        return session.key(result.case) not in _tests(result.case, session)
    except SymtestError:
        # The spec may load only with the run's variables.
        return not os.path.exists(result.case.source)


def names_of(case: Case, session: Session) -> list[str]:
    """As for `run -t`, a variant also goes by the name of its whole test, which its spec knows."""
    names = [case.name, case.id, key := session.key(case)]
    with contextlib.suppress(SymtestError):
        if (local := _tests(case, session).get(key)) and (variant := local.trait(Variant)):
            names += [variant.name, variant.id, key.removesuffix(variant.label)]
    return names


def learn_secrets(results: Iterable[Result], session: Session) -> None:
    """Stored results do not have their tests' settings, but the specs do."""
    for case in _one_of_each_spec(result.case for result in results):
        with contextlib.suppress(SymtestError):
            _tests(case, session)


class Users:
    """The tests in the specs of these, by the baselines that they compare with."""

    def __init__(self, cases: Iterable[Case], session: Session) -> None:
        self._cases: dict[Baseline, list[Case]] = {}
        for sample in _one_of_each_spec(cases):
            with contextlib.suppress(SymtestError):
                for case in _tests(sample, session).values():
                    for baseline in {each for call in case.calls() for each in call.baselines}:
                        self._cases.setdefault(_resolved(baseline), []).append(case)

    def of(self, proposal: Proposal) -> Sequence[Case]:
        return self._cases.get(_resolved(proposal.baseline), ())


def other_users(result: Result, session: Session) -> list[Case]:
    """The spec's other tests that compare with a baseline that this one changes."""
    source = result.case.source
    users = session.shared((Users, source), lambda: Users([result.case], session))
    return [
        case
        for each in result.proposals
        for case in users.of(each)
        if session.key(case) != session.key(result.case)
    ]


def _resolved(baseline: Baseline) -> Baseline:
    return baseline._replace(path=os.path.realpath(baseline.path))


def _one_of_each_spec(cases: Iterable[Case]) -> Iterable[Case]:
    return {case.source: case for case in cases}.values()


def _tests(sample: Case, session: Session) -> dict[str, Case]:
    """Those that its spec has now."""

    def by_key() -> dict[str, Case]:
        return {session.key(case): case for case in Run(session).reload(sample).cases}

    return session.shared((__name__, sample.source), by_key)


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

"""Giving each test what it is held against: its counterpart, or its times in the history."""

import math
from collections.abc import Sequence
from dataclasses import replace

from symtest import Call, Case, Session, SymtestError
from symtest_flags import Facts, Flags

from ._model import Counterpart, Usual

_READY = "against.ready"


def check_flags(session: Session) -> None:
    flags = Flags.of(session)
    asked = "--against" if flags.against_variables else "--max-slowdown"
    if flags.update_baseline or session.accepts_baselines:
        raise SymtestError(f"{asked} cannot go with --update-baseline; update in a run of its own")
    if flags.resume:
        raise SymtestError(f"{asked} cannot go with --resume, since it needs every step to run")
    if (limit := flags.slowdown_limit) is not None and not 1 <= limit < math.inf:
        raise SymtestError(f"--max-slowdown takes a factor of 1 or more, such as 1.2, not {limit}")


def planned(cases: Sequence[Case], session: Session) -> list[Case]:
    check_flags(session)  # The project's defaults may have added to them.
    flags, facts = Flags.of(session), Facts.of(session)
    if flags.slowdown_limit is not None:
        facts.rerun_flags.add(f"--max-slowdown={flags.slowdown_limit:g}")
    cases = [*map(_as_loaded, cases)]
    if flags.against_variables:
        return _with_counterparts(cases, session)
    if not flags.history_dir:
        raise SymtestError("--max-slowdown needs times to go by; give --against or --history-dir")
    facts.rerun_flags.add(f"--history-dir={flags.history_dir}")
    return cases if flags.update_history else _with_usual_times(cases, session)


def _as_loaded(case: Case) -> Case:
    """A result's case may be run again."""
    traits = tuple(each for each in case.traits if not isinstance(each, Counterpart | Usual))
    prepare = tuple(call for call in case.prepare if call.action != _READY)
    return replace(case, traits=traits, prepare=prepare)


def _with_counterparts(cases: list[Case], session: Session) -> list[Case]:
    from ._counterparts import counterparts

    def readied(case: Case) -> Case:
        return replace(case, prepare=(*case.prepare, Call(_READY, case.location)))

    paired = []
    for case, found in zip(cases, counterparts(cases, session), strict=True):
        trait = found._replace(
            case=found.case and readied(found.case), default_environment=case.default_environment
        )
        paired.append(replace(readied(case), traits=(*case.traits, trait)))
    has_baselines = any(call.baselines for case in cases for call in case.calls())
    if cases and not has_baselines and Flags.of(session).slowdown_limit is None:
        session.warn("--against compares nothing, since no selected test has a baseline")
    return paired


def _with_usual_times(cases: list[Case], session: Session) -> list[Case]:
    times = [tuple(Facts.of(session).recent_seconds(case)) for case in cases]
    if unknown := times.count(()):
        session.warn(
            f"the history has no time yet for {unknown} of {len(cases)} tests,"
            " so --max-slowdown does not judge them"
        )
    return [
        replace(case, traits=(*case.traits, Usual(seconds))) if seconds else case
        for case, seconds in zip(cases, times, strict=True)
    ]

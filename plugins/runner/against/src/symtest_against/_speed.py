"""`--max-slowdown`: measuring a suspect again until it is cleared, or fails."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from symtest import Failure, Problem, Result, Session, Status, run_case
from symtest_flags import Flags, Usage, fact_of

from ._model import Timings, Usual
from ._verdicts import against_history, against_reference, least_cpu, load_could_hide

_OUTLIER, _OUTLIER_SECONDS = 4, 0.5
"""More than a busy machine explains."""


class _Again(NamedTuple):
    """The trait of a case that is being measured again."""


def judged(result: Result, session: Session) -> Result:
    limit, case = Flags.of(session).slowdown_limit, result.case
    usual = case.trait(Usual)
    if limit is None or result.status is not Status.PASSED or case.trait(_Again) is not None:
        return result
    if not usual and not fact_of(result, Timings):
        return result  # It is a reference run, or new to the history.
    runs, again = [result], replace(case, traits=(*case.traits, _Again()))
    while (is_slow := _verdict(runs, usual, limit)) is None:
        runs.append(run_case(session, again))
        if runs[-1].status is not Status.PASSED:
            return _unmeasured(replace(runs[-1], case=case))
    best = min(runs, key=lambda each: each.duration)
    if not is_slow:
        doubts = (Problem(doubt, case.location) for doubt in _doubts(runs, usual, limit))
        result = replace(result, warnings=(*result.warnings, *doubts))
    result = replace(result, duration=best.duration, facts=(*result.facts, Usage.of(best)))
    if not is_slow:
        return result
    # A fault, since a retry would give noise one more chance to excuse it.
    failure = Failure(_complaint(runs, usual, limit), case.location, "slowdown", fault=True)
    return replace(result, status=Status.FAILED, failures=(failure,))


def _pairs(runs: Sequence[Result]) -> list[Timings]:
    return [timings for each in runs if (timings := fact_of(each, Timings))]


def _verdict(runs: Sequence[Result], usual: Usual | None, limit: float) -> bool | None:
    if usual:
        return against_history(usual.seconds, [each.duration for each in runs], limit)
    return against_reference(_pairs(runs), limit)


def _doubts(runs: Sequence[Result], usual: Usual | None, limit: float) -> Iterator[str]:
    """Why a test that was cleared may be slow after all."""
    first, best = runs[0].duration, min(each.duration for each in runs)
    if first > _OUTLIER * limit * best + _OUTLIER_SECONDS:
        yield (
            f"its first run took {first:.3g} s, and only a repeat was as quick as"
            f" {best:.3g} s; it may have used what the first had left"
        )
    if not usual and load_could_hide(pairs := _pairs(runs), limit):
        old, new = least_cpu(pairs)
        yield (
            f"it used {new:.3g} s of CPU time against the reference's {old:.3g} s, and passed only"
            " because the reference waited longer; a busy machine can hide a slowdown in that way"
        )


def _unmeasured(result: Result) -> Result:
    message = f"it passed but seemed slow, and when measured again its status was {result.status}"
    failure = Failure(message, result.case.location, "slowdown", fault=True)
    status = result.status if result.failures and result.status.fails_run else Status.FAILED
    return replace(result, status=status, failures=(*result.failures, failure))


def _complaint(runs: Sequence[Result], usual: Usual | None, limit: float) -> str:
    if usual:
        new, old = [each.duration for each in runs], list(usual.seconds)
        name, figure, typical, cure = "history", "median", median(old), "--update-history"
    else:
        new = [each.new.seconds for each in _pairs(runs)]
        old = [each.reference.seconds for each in _pairs(runs)]
        name, figure, typical, cure = "reference", "best", min(old), ""
    factor = min(new) / max(typical, 1e-6)
    lines = [
        f"{factor:.2f} times as slow as the {name}, over --max-slowdown {limit:g}",
        f"new: {min(new):.3g} s, the best of {_spread(new)}",
        f"{name}: {typical:.3g} s, the {figure} of {_spread(old)}",
    ]
    return "\n".join([*lines, f"{cure} accepts it"] if cure else lines)


def _spread(seconds: Sequence[float]) -> str:
    runs = f"{len(seconds)} runs" if seconds[1:] else "1 run"
    return f"{runs} from {min(seconds):.3g} to {max(seconds):.3g} s"

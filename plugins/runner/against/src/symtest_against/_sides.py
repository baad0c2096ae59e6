"""Running the reference just before its test, in the same place."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from symtest import Case, Context, Failed, Failure, Problem, Result, Status, run_case
from symtest_baselines import crash, unchecked_endings
from symtest_flags import Usage, fact_of
from symtest_steps.pairing import Pairing

from ._model import Counterpart, Timing, Timings

_SHOWN_LINES = 10


class _Reference(NamedTuple):
    """The trait of a case that runs as a reference."""

    folder: Path


@dataclass
class _Progress:
    """A fact of the new run, which `concluded` takes out of its result."""

    seconds_of_reference: float = 0.0
    reference: Result | None = None
    pairing: Pairing | None = None


def begin(context: Context) -> None:
    if side := context.case.trait(_Reference):
        context.facts.append(Pairing.begin(context, side.folder))
        context.defer(lambda: _judge_unchecked_endings(context))
        return
    counterpart = context.case.trait(Counterpart)
    if not counterpart or not counterpart.case:
        cause = counterpart.remark if counterpart else "it was not planned with --against"
        raise _error(f"this test has no reference run: {cause}")
    context.facts.append(progress := _Progress())
    clock, folder = time.monotonic(), context.new_folder()
    case = _as_it_runs(counterpart, context.case, folder)
    reference = run_case(context.session, case)
    progress.seconds_of_reference = time.monotonic() - clock
    if reference.failures and reference.status is not Status.XFAILED:
        context.location = reference.failures[0].location or context.location
        context.attachments += reference.attachments
        raise _error(_complaint(reference), reference.failures[0].diff)
    kept = {}
    if pairing := fact_of(reference, Pairing):
        pairing.put_back()
        kept = pairing.kept
    progress.seconds_of_reference = time.monotonic() - clock
    progress.reference, progress.pairing = reference, Pairing.begin(context, folder, kept)
    context.defer(lambda: _judge_unchecked_endings(context))
    if counterpart.remark:
        context.warn(counterpart.remark)
    if kept and all(_is_empty(each.baseline) for each in kept.values()):
        context.warn("every result of the reference run is empty, so little is compared")


def _as_it_runs(counterpart: Counterpart, new: Case, folder: Path) -> Case:
    case, planned = counterpart.case, counterpart.default_environment
    assert case
    # An executor tells a solver its share of the cores, and both runs must get the same.
    added = {name: v for name, v in new.default_environment.items() if planned.get(name) != v}
    return replace(
        case,
        steps=tuple(replace(step, resumable=False) for step in case.steps),
        default_environment={**case.default_environment, **added},
        needs=new.needs,
        leftovers="test",  # A server of the old build must not answer for the new one.
        traits=(_Reference(folder), *case.traits),
    )


def _judge_unchecked_endings(context: Context) -> None:
    for command, code in unchecked_endings(context):
        if cause := crash(code):
            raise Failed(f"{command[:200]} died of {cause}", kind="return_code")
        context.warn(f"{command[:200]} exited {code}")


def _error(message: str, diff: str = "") -> Failed:
    return Failed(message, diff=diff, kind="reference", status=Status.ERROR, fault=True)


def _complaint(reference: Result) -> str:
    lines = [f"the reference run failed: {reference.message}"]
    outputs = [each.output for step in reference.steps for each in step.outcomes if each.output]
    for last in outputs[-1:]:
        printed = (last.stdout + last.stderr).splitlines()[-_SHOWN_LINES:]
        lines += [f"its last command: {last.command}", *(f"| {line}" for line in printed)]
    return "\n".join(lines)


def _is_empty(path: Path) -> bool:
    return not any(path.iterdir()) if path.is_dir() else path.is_file() and not path.stat().st_size


def concluded(attempt: Result, again: Result | None) -> Result:
    """The test's own result, given its first attempt and what any retries have made of that."""
    result = again or attempt
    if not (progress := fact_of(attempt, _Progress)):
        return result
    result = replace(
        result,
        failures=tuple(replace(failure, proposals=()) for failure in result.failures),
        duration=result.duration - progress.seconds_of_reference,
        facts=tuple(each for each in result.facts if not isinstance(each, _Progress)),
    )
    if again or not progress.reference or not progress.pairing:
        return result
    result = _with_warnings_of(progress.reference, result)
    if result.status is Status.XFAILED and progress.reference.status is Status.XPASSED:
        # What is expected to fail is its stored baselines, since the reference passed all else.
        return replace(result, status=result.failures[0].status)
    if result.status is Status.SKIPPED and progress.reference.status is not Status.SKIPPED:
        message = f"only the new run was skipped, so nothing is compared: {result.reason}"
        return _errored(result, Problem(message, result.case.location))
    if result.failures or result.status is Status.SKIPPED:
        return result
    return _completed(result, progress.reference, progress.pairing)


def _with_warnings_of(reference: Result, result: Result) -> Result:
    others = (each for each in reference.warnings if each not in result.warnings)
    named = (Problem(f"in the reference run: {message}", place) for message, place in others)
    return replace(result, warnings=(*result.warnings, *named))


def _completed(result: Result, reference: Result, pairing: Pairing) -> Result:
    """For a new run in which nothing failed."""
    if reference.status is Status.SKIPPED:
        message = f"the reference run was skipped, so nothing is compared: {reference.reason}"
        return _errored(result, Problem(message, result.case.location))
    if missed := sorted(pairing.kept.keys() - pairing.compared):
        message = "the reference run made this check, and the new run did not"
        return _errored(result, Problem(message, missed[0].location))
    if reference.status is Status.XPASSED and pairing.compared:
        # It is expected to differ from its stored baselines, which play no part here.
        result = replace(result, status=Status.PASSED)
    timings = Timings(_timing(reference, fact_of(reference, Pairing)), _timing(result, pairing))
    return replace(result, facts=(*result.facts, timings))


def _errored(result: Result, problem: Problem) -> Result:
    failure = Failure(*problem, kind="reference", status=Status.ERROR, fault=True)
    return replace(result, status=Status.ERROR, failures=(failure,))


def _timing(result: Result, pairing: Pairing | None) -> Timing:
    seconds = sum(step.duration for step in result.steps)
    aside = pairing.seconds_of_checks if pairing else 0
    return Timing(seconds - aside, Usage.of(result).cpu_seconds)

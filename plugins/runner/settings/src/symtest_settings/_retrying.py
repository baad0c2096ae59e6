"""Running a whole test again, with a new folder and new fixtures."""

from dataclasses import replace

from symtest import Result, Session, run_case
from symtest_flags import Usage

from ._plan import Start


def retried(result: Result, start: Start, session: Session) -> Result:
    case = result.case
    once = replace(case, traits=(start._replace(retries=0), *case.traits))
    for _ in range(start.retries):
        if not result.failures or any(failure.fault for failure in result.failures):
            break
        again = run_case(session, once)
        steps = list(again.steps)
        for index, (old, new) in enumerate(zip(result.steps, again.steps, strict=False)):
            steps[index] = new._replace(attempts=old.attempts + new.attempts)
        result = replace(
            again,
            case=case,
            steps=tuple(steps),
            started=result.started,
            duration=result.duration + again.duration,
            superseded=(*result.superseded, *result.steps, *again.superseded),
            facts=(*again.facts, Usage.total([Usage.of(result), Usage.of(again)])),
        )
    return result

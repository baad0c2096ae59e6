"""Running updated tests again, since an update is right only if its test then passes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from symtest import Case, Executor, Result, Session
from symtest_baselines import Embedded
from symtest_secrets import real
from symtest_steps.watching import without_the_start

from ._discovery import discover

_LONGEST_SECONDS = 30


def confirm_updates(results: Sequence[Result], executor: Executor, session: Session) -> None:
    """Of the tests that are quick, and that no other test of the run can have prepared for."""
    per_source = Counter(result.case.source for result in results)

    @cache
    def reloaded(source: str) -> dict[str, Case]:
        cases = discover(session, [source], thorough=False).cases
        return {session.key(case): case for case in cases}

    updated = [
        _as_updated(real(result.case), reloaded, session)
        for result in results
        if result.updated
        and result.duration < _LONGEST_SECONDS
        and (per_source[result.case.source] == 1 or result.case.folder is None)
    ]
    if cases := [without_the_start(case) for case in updated if case]:
        session.accepts_baselines = False
        try:
            executor.execute(session, cases, _Listener(session))
        finally:
            session.accepts_baselines = True


def _as_updated(
    case: Case, reloaded: Callable[[str], dict[str, Case]], session: Session
) -> Case | None:
    """A case holds the files in its spec, which have changed since it was loaded."""
    if not case.trait(Embedded):
        return case
    tests = reloaded(case.source)
    fresh = tests.get(session.key(case))
    if not fresh and case.whole_source and len(tests) == 1:
        (fresh,) = tests.values()  # It was loaded in another workspace, under another id.
    return fresh and replace(case, traits=(fresh.trait(Embedded), *case.traits))


class _Listener:
    def __init__(self, session: Session) -> None:
        self._session = session

    def started(self, case: Case) -> None:
        pass

    def finished(self, result: Result) -> Result:
        if result.status.fails_run:
            cause = result.message.partition("\n")[0]
            self._session.warn(
                f"{result.case.name!r} still fails after its update ({cause});"
                " its result varies, or depends on the baseline itself: try `symtest stabilize`",
                result.case.location,
            )
        return result

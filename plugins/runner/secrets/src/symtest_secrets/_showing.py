"""The functions that a run calls to mask secrets. With no secret, each returns at once."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from symtest import Case, Context, Proposal, Session, Suite, SymtestError
from symtest_flags import Flags, Settings
from symtest_masking import Secrets

_T = TypeVar("_T")


class Original:
    """The trait of a masked case: the real one, which neither a repr nor a pickle shows."""

    __slots__ = ("case",)

    def __init__(self, case: Case | None = None) -> None:
        self.case = case

    def __reduce__(self) -> tuple[Any, ...]:
        return Original, ()


def declare(cases: Sequence[Case], session: Session) -> None:
    """Take in the names that these tests declare, and the values that are known so far."""
    names = [name for case in cases for name in Settings.of(case).secrets]
    (secrets := Secrets.of(session)).declare([*Flags.of(session).secret_variables, *names])
    if secrets.names:
        from ._learning import learn_before_running

        learn_before_running(cases, session)


def conceal(suite: Suite) -> None:
    """Learn the secrets of the loaded tests, and keep them out of their names."""
    declare(suite.cases, session := suite.session)
    if secrets := Secrets.of(session):
        from ._names import renamed

        suite.cases = [renamed(case, secrets) for case in suite.cases]


def shown(value: _T, session: Session) -> _T:
    """A result, a case, a problem or plain data, with every secret in it masked."""
    if not Secrets.of(session):
        return value
    from ._walking import Walk

    masked: _T = Walk(session, Secrets.of(session)).masked(value)
    return masked


def real(case: Case) -> Case:
    """The case of a result, fit to run again. With its masks it would test something else."""
    if not (original := case.trait(Original)):
        return case
    if original.case is None:
        raise SymtestError(f"the secrets of {case.name!r} are masked; load it again", case.location)
    return original.case


def refuse_secrets(proposals: Iterable[Proposal], session: Session) -> None:
    """Raises SymtestError if one of these new baselines would hold a secret."""
    if Secrets.of(session).names:
        from ._files import refuse

        for proposal in proposals:
            refuse(proposal, session)


def shows_secrets(files: Iterable[Path], session: Session) -> bool:
    """Whether anything in them would be masked."""
    if not (secrets := Secrets.of(session)):
        return False
    from ._files import shows

    return any(shows(path, secrets) for path in files)


def scrub_at_the_end(path: Path, context: Context) -> None:
    """Mask a file that is left for the user, once no check of the test can read it."""
    if (secrets := Secrets.of(context.session)).names:
        from ._files import scrub

        context.state((__name__, path), lambda: context.defer(lambda: scrub(path, secrets)))

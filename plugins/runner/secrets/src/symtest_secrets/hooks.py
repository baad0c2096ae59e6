"""Every run imports this module, and only one that declares a secret imports the rest."""

from symtest import Case, Context, Problem, Session, hookimpl
from symtest_masking import Secrets

from ._showing import declare, shown


@hookimpl(tryfirst=True)
def symtest_search(session: Session) -> None:
    declare((), session)


@hookimpl(tryfirst=True)
def symtest_plan(session: Session, cases: list[Case]) -> None:
    declare(cases, session)  # They may have been loaded in another session.


@hookimpl(tryfirst=True)
def symtest_begin(context: Context) -> None:
    if Secrets.of(context.session).names:
        from ._learning import watch

        watch(context)


@hookimpl(tryfirst=True)
def symtest_warning(session: Session, warning: Problem) -> None:
    if (masked := shown(warning, session)) is not warning and warning in session.warnings:
        session.warnings[session.warnings.index(warning)] = masked

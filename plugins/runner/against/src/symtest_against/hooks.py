"""Every run imports this module, and only one with either flag imports the rest."""

import contextlib
from argparse import ArgumentError, ArgumentParser
from collections.abc import Generator

from symtest import Case, Context, Result, Session, hookimpl
from symtest_flags import add_flags


def _is_asked_for(session: Session) -> bool:
    # Not `Flags.of`, which is too slow to call twice for each test of every run.
    return bool(session.option("against_variables")) or session.option("slowdown_limit") is not None


@hookimpl(trylast=True)
def symtest_add_arguments(parser: ArgumentParser) -> None:
    for name in ("--against", "--max-slowdown"):
        with contextlib.suppress(ArgumentError):  # Another plugin's flag of that name wins.
            add_flags(parser, name)


@hookimpl(tryfirst=True)
def symtest_configure(session: Session) -> None:
    if _is_asked_for(session):
        from ._planning import check_flags

        check_flags(session)


@hookimpl(trylast=True)
def symtest_plan(session: Session, cases: list[Case]) -> None:
    if _is_asked_for(session):
        from ._planning import planned

        cases[:] = planned(cases, session)


@hookimpl(tryfirst=True)
def symtest_begin(context: Context) -> None:
    if context.session.option("against_variables"):
        from ._sides import begin

        begin(context)


@hookimpl(wrapper=True)
def symtest_ended(
    session: Session, result: Result
) -> Generator[None, Result | None, Result | None]:
    """`result` is one attempt. A retry has come through here by itself."""
    again = yield
    if not _is_asked_for(session):
        return again
    from ._sides import concluded
    from ._speed import judged

    own = concluded(result, again)
    return own if again else judged(own, session)

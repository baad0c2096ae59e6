"""`--update-baseline`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from collections.abc import Generator
from dataclasses import replace
from typing import Any

from symtest import (
    Call,
    Case,
    Context,
    Failed,
    Problem,
    Result,
    Session,
    Status,
    SymtestError,
    hookimpl,
)
from symtest_secrets import refuse_secrets

from ._embedded import Embedded
from ._sharers import Sharers, refused


@hookimpl
def symtest_add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--update-baseline", action="store_true", help="accept results that differ")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask first")


@hookimpl
def symtest_configure(session: Session) -> None:
    if not session.option("update_baseline"):
        return
    if not session.option("yes"):
        if not sys.stdin.isatty():
            raise SymtestError("--update-baseline overwrites files; with no terminal, add --yes")
        print(
            "This overwrites baselines that differ. Type yes to go on: ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        if sys.stdin.readline().strip().lower() != "yes":
            raise SymtestError("not confirmed, so nothing was run")
    session.accepts_baselines = True


@hookimpl(wrapper=True)
def symtest_plan(session: Session, cases: list[Case]) -> Generator[None, Any, Any]:
    answers = yield
    if session.accepts_baselines:
        Sharers.of(session).plan(cases)
    return answers


@hookimpl
def symtest_begin(context: Context) -> None:
    # Watching costs every call something, so a run that needs none does without.
    if context.case.trait(Embedded):
        session = context.session
        session.shared(_REDIRECTOR, lambda: session.plugins.register(_REDIRECTOR))


class _Redirector:
    @hookimpl(wrapper=True, trylast=True)
    def symtest_perform(self, context: Context, call: Call) -> Generator[None, Any, Any]:
        """Any action may propose a change to a file that was extracted from the spec."""
        if not (embedded := context.case.trait(Embedded)):
            return (yield)
        try:
            done = yield
        except Failed as failed:
            failed.failure = embedded.redirected(failed.failure, context)
            raise
        embedded.note_matches(call.baselines, context)
        return done


_REDIRECTOR = _Redirector()


@hookimpl(wrapper=True, trylast=True)
def symtest_settle(session: Session, result: Result) -> Generator[None, Result | None, Result]:
    result = (yield) or result
    sharers = Sharers.of(session)
    if any(failure.proposals for failure in result.failures):
        result = _settled(result, sharers, session)
    elif result.case.trait(Embedded):
        _undo_contradicted_updates(result, sharers, session)
    sharers.note(result)
    return result


def _undo_contradicted_updates(result: Result, sharers: Sharers, session: Session) -> None:
    try:
        sharers.objection_to_parts(result)
    except (SymtestError, OSError) as error:
        session.warn(f"an update that {result.case.name!r} contradicts was not undone: {error}")


def _settled(result: Result, sharers: Sharers, session: Session) -> Result:
    proposals, place = result.proposals, result.failures[0].location
    try:
        to_parts = sharers.objection_to_parts(result)
        if objection := sharers.objection(result) or to_parts:
            raise SymtestError(objection)
        refuse_secrets(proposals, session)
        if not session.accepts_baselines or result.case.expected_failure is not None:
            return result
        if not proposals:
            note = Problem(
                "nothing is updated, since the test failed for another reason too", place
            )
            return replace(result, warnings=(*result.warnings, note))
        notes = [Problem(each, place) for each in sharers.update(result)]
    except (SymtestError, OSError) as error:
        verb = "not updated" if session.accepts_baselines else "no baseline is proposed"
        return refused(result, f"{verb}: {error}")
    steps = [
        step._replace(status=Status.PASSED, attempts=step.attempts[-1:])
        if step.status is Status.FAILED
        else step
        for step in result.steps
    ]
    labels = tuple(dict.fromkeys(proposal.label for proposal in proposals))
    return replace(
        result,
        status=Status.PASSED,
        failures=(),
        steps=tuple(steps),
        superseded=(),
        updated=labels,
        warnings=(*result.warnings, *notes),
    )

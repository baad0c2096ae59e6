"""What `strict` changes in a test's calls, in any format."""

from collections.abc import Sequence
from dataclasses import replace

from symtest import Action, Call, Session, Step, SymtestError
from symtest_steps import Check, CodeCheck, Command, ExitCode, must_exit_with
from symtest_steps.lines import Shaped, shape_of


def made_strict(steps: Sequence[Step], session: Session) -> tuple[Step, ...]:
    unchecked = _unchecked_commands(steps, session)
    strict = []
    for number, step in enumerate(steps):
        calls = []
        for index, call in enumerate(step.calls):
            calls.append(_exact(call))
            if (number, index) in unchecked:
                calls.append(must_exit_with(0, call.location))
        strict.append(replace(step, calls=tuple(calls)))
    return tuple(strict)


def _exact(call: Call) -> Call:
    how = call.request
    if isinstance(how, Check):
        return replace(call, request=how._replace(reading=how.reading.made_exact()))
    if isinstance(how, CodeCheck) and how.only_warns:
        return must_exit_with(0, call.location)
    return call


def _unchecked_commands(steps: Sequence[Step], session: Session) -> set[tuple[int, int]]:
    """For each, the number of its step and its index there."""
    unchecked: set[tuple[int, int]] = set()
    latest = None
    for number, step in enumerate(steps):
        for index, call in enumerate(step.calls if step.skip is None else ()):
            if _looks_at_exit_code(call):
                unchecked.discard(latest)
            elif _is_a_command(call, session):
                unchecked.add(latest := (number, index))
    return unchecked


def _looks_at_exit_code(call: Call) -> bool:
    if isinstance(call.request, CodeCheck):
        return isinstance(call.request.subject, ExitCode)
    return call.check == "return_code"


def _is_a_command(call: Call, session: Session) -> bool:
    if isinstance(call.request, Command):
        return True
    if call.check:
        return False
    is_a_word = "." not in call.action
    try:
        action = session.plugins.get(Action, call.action)
    except SymtestError:
        return is_a_word  # Only the running test knows this action.
    # A loader's own action is no command, unless it says so.
    return (is_a_word or isinstance(action, Shaped)) and shape_of(action, call.args).exits

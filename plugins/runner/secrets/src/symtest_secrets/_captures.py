"""A capture into a secret's name shows where the value is, even if the test never gets that far."""

import contextlib
from dataclasses import replace
from typing import Protocol, runtime_checkable

from symtest import Action, Call, Context, Failed, SymtestError
from symtest_masking import Secrets

from ._withheld import withheld


@runtime_checkable
class Capturing(Protocol):
    """An action that sets the variable which its first argument names. These have no effects."""

    def peek(self, context: Context, call: Call) -> str:
        """The value that it would set now. Raises Failed if there is none."""

    def searched(self, context: Context, call: Call) -> str:
        """The text in which it would look now."""

    def is_renewed_by(self, call: Call) -> bool:
        """Whether it would look at another text after that call."""


def try_capture(call: Call, context: Context) -> None:
    """If it is one into a secret, learn its value, or else withhold the text that may hold it."""
    if action := _capturing(call, context):
        _try(action, call, context)


def try_missed_captures(context: Context) -> None:
    """Those below the test's last call that would have looked at a text which is there already."""
    calls = context.case.calls()
    if not context.call or not any(call is context.call for call in calls):
        return
    try_capture(context.call, context)  # An unknown variable fails it before any hook sees it.
    missed = [*calls]
    for index, call in enumerate(missed):
        action = _capturing(call, context)
        if action and not any(map(action.is_renewed_by, missed[:index])):
            _try(action, call, context)


def _capturing(call: Call, context: Context) -> Capturing | None:
    if call.args and call.args[0] in Secrets.of(context.session).names:
        with contextlib.suppress(SymtestError):
            action = context.session.plugins.get(Action, call.action, context)
            return action if isinstance(action, Capturing) else None
    return None


def _try(action: Capturing, call: Call, context: Context) -> None:
    name = call.args[0]
    try:
        value = action.peek(context, replace(call, args=tuple(map(context.expand, call.args))))
    except (Failed, SymtestError, OSError):
        # Nothing needs withholding if no text came, or if it cannot be read.
        with contextlib.suppress(Failed, SymtestError, OSError):
            withheld(context).add_text(action.searched(context, call), name, call.location)
    else:
        Secrets.of(context.session).add(name, value)

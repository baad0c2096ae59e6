"""Digests of all that decides what a test's steps do. Saved progress is good only for its own."""

import hashlib
import json
from typing import Any

from symtest import Call, Case
from symtest_flags import Settings


def fingerprint(case: Case) -> str:
    calls = [
        [(call.action, call.args, call.options, call.timeout, call.request) for call in each]
        for each in (case.prepare, *(step.calls for step in case.steps))
    ]
    fixtures = [(spec.name, spec.type, spec.config) for spec in case.fixtures]
    environment = case.default_environment, case.environment
    return _digest([calls, environment, case.constants, fixtures, Settings.of(case)])


def fingerprint_of_version_1(case: Case) -> str | None:
    """None if it would not show a change: version 1 had no default environment or settings."""
    if case.default_environment or Settings.of(case) != Settings():
        return None
    calls = [
        [_as_in_version_1(call) for call in step.calls if call.action != "cases.clear_attempt"]
        for step in case.steps
    ]
    return _digest([calls, case.environment])


def _as_in_version_1(call: Call) -> tuple[Any, ...]:
    """Only case files could resume then, and they had actions of their own."""
    from symtest_steps import Command

    if isinstance(call.request, Command) and call.request.written:
        command, *args = call.request.written
        return "cases.run", call.args, {"command": command, "args": args}, call.timeout
    action = call.action if call.request is None else f"cases.{call.check}"
    # A check of `expected` had no timeout, unlike an action in a step, which has a text.
    return action, call.args, call.options, call.timeout if call.text else None


def _digest(value: object) -> str:
    def spell(other: object) -> str:
        # The repr of a function holds its address.
        return getattr(other, "__qualname__", None) or repr(other)

    return hashlib.sha256(json.dumps(value, default=spell, sort_keys=True).encode()).hexdigest()

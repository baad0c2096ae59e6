"""CTest's limit on a test. It is for a runner that hangs, so symtest's own limits come first."""

import math

from symtest import Call, Case
from symtest_settings import Start
from symtest_steps import Check, Command

NO_LIMIT = 10_000_000
"""Not 0, which CTest 3.25 replaces with its default limit."""
_LEAST_WAIT_FOR_FILES = 600
"""Another run may be using the test's files."""
_SPARE_FOR_A_CALL = 15
"""A comparison gets at least 10 s, and ending a command takes a while."""
_SPARE_FOR_THE_RUN = 60


def longest_seconds(case: Case) -> int:
    """How long the test may take if each attempt at each call uses all of its time."""
    if case.fixtures:
        return NO_LIMIT  # Each type of fixture has limits of its own.
    if not any(isinstance(call.request, Command) for call in case.calls()):
        return NO_LIMIT  # So has a format that runs commands in its own way.
    steps = (step for step in case.steps if step.skip is None)
    seconds = sum((step.retries + 1) * sum(map(_longest, step.calls)) for step in steps)
    seconds += max([_LEAST_WAIT_FOR_FILES, *(call.timeout or 0 for call in case.calls())])
    if start := case.trait(Start):
        seconds *= start.retries + 1
    return math.ceil(min(seconds + _SPARE_FOR_THE_RUN, NO_LIMIT))


def _longest(call: Call) -> float:
    options = call.request.options if isinstance(call.request, Check) else call.options
    if "timeout" in options:
        return math.inf  # The user gave a comparator a time of its own.
    if call.check:
        return (call.timeout or 0) + _SPARE_FOR_A_CALL
    if isinstance(call.request, Command):
        return (call.timeout or math.inf) + _SPARE_FOR_A_CALL
    if not call.text and not call.timeout:
        return _SPARE_FOR_A_CALL  # No user wrote it: the loader tidies up, as for `outputs`.
    # Any other action, such as `wait`, may take as long as its arguments say.
    return math.inf

"""A baseline never comes from a crash."""

from symtest import Context, Failed
from symtest_system import programs


def crash(exit_code: int) -> str | None:
    """What a command died of. A shell reports its own child's crash as 128 + N."""
    return programs.crash(exit_code)


def expect_ending(context: Context, exit_code: int) -> None:
    """A check has passed on this code, so it is what the test is about."""
    _expected(context).add(exit_code)


def _expected(context: Context) -> set[int]:
    return context.state(__name__, set)


def note_bad_answer(context: Context, what: str) -> None:
    """Like an unchecked exit code, for what has none. `what` is a clause: "X answered 500"."""
    _bad_answers(context).append(what)


def _bad_answers(context: Context) -> list[str]:
    return context.state(note_bad_answer, list)


def judge_endings(context: Context) -> None:
    """For a test that proposes a baseline. Only at its end is it known which codes it checks."""
    if context.case.expected_failure is None:
        context.state(judge_endings, lambda: context.defer(lambda: _judge_endings(context)))


def unchecked_endings(context: Context) -> list[tuple[str, int]]:
    """Each command that failed with a code that no check asked for, and that code."""
    expected = _expected(context)
    return [(name, code) for name, code, *_ in context.outputs if code and code not in expected]


def _judge_endings(context: Context) -> None:
    for what in _bad_answers(context):
        context.warn(f"the proposed baseline comes from a run in which {what}")
    for command, code in unchecked_endings(context):
        if cause := crash(code):
            message = f"no baseline is taken from this run: {command[:200]} died of {cause}"
            raise Failed(message, kind="return_code")
        context.warn(
            f"the proposed baseline comes from a run in which {command[:200]} exited {code}"
        )

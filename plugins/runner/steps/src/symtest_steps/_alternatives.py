"""Checking a subject that has several values, as a repeated header does."""

from collections.abc import Callable, Sequence

from symtest import Context, Failed

from ._checks import Check
from ._subjects import Subject


def judge_alternatives(
    check: Check, values: Sequence[Subject], judge: Callable[[Check], None], context: Context
) -> None:
    """One value must pass a check, and every value must pass a negated one."""
    if check.negated or len(values) == 1:
        for value in values:
            judge(check._replace(subject=value))
        return
    known, failures = len(context.warnings), []
    for value in values:
        del context.warnings[known:]
        try:
            # Nothing tells which of them a new baseline should hold.
            judge(check._replace(subject=value, baseline_label=None))
        except Failed as failed:
            if failed.failure.fault:
                raise
            failures.append(failed.failure)
        else:
            return
    messages = dict.fromkeys(failure.message for failure in failures)
    raise Failed(
        "\n".join([f"none of its {len(values)} values passes:", *messages]),
        diff="\n".join(failure.diff for failure in failures if failure.diff),
    )

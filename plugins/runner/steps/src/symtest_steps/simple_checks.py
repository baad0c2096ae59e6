"""Checking a number, or that a file is there, for every format."""

import os

from symtest import Action, Call, Context, Failed

from ._codes import CodeCheck
from ._subjects import File


class CheckCode(Action):
    def run(self, context: Context, call: Call) -> None:
        how: CodeCheck = call.request
        if how.implied and not _ran_to_its_end(context):
            return
        try:
            wanted = int(call.args[0])
        except ValueError:
            raise Failed(f"{call.args[0]!r} is not a whole number") from None
        if (actual := how.subject.read(context)) is None:
            raise Failed(f"there is no {how.subject.name}, since the command did not end")
        if how.only_warns:
            if actual != wanted:
                context.warn(f"{how.subject.name} {actual} is not checked")
            return
        actual = context.observe(actual)
        died = actual < 0 and not how.signals_count
        if (actual == wanted and not died) == how.negated:
            how.subject.explain(context)
            seen = (
                f"the command died of signal {-actual}"
                if died
                else f"{how.subject.name} is {actual}"
            )
            raise Failed(f"{seen}, expected {'another' if how.negated else wanted}")


def _ran_to_its_end(context: Context) -> bool:
    above = context.outcomes[-1]
    return above.output is not None and above.failure is None


class Exists(Action):
    def run(self, context: Context, call: Call) -> None:
        if not _is_there(call.args[0], context):
            raise Failed(f"{call.args[0]} does not exist")


class Absent(Action):
    def run(self, context: Context, call: Call) -> None:
        if _is_there(call.args[0], context):
            raise Failed(f"{call.args[0]} exists")


def _is_there(name: str, context: Context) -> bool:
    return os.path.lexists(File(name).files(context)[0])

"""Checking a number, or that a file is there, for every format."""

import os
import re
from pathlib import Path

from symtest import Action, Call, Context, Failed, Status
from symtest_baselines import crash, expect_ending
from symtest_system import programs

from ._codes import CodeCheck, ExitCode
from ._commands import CANNOT_RUN
from ._subjects import File


class CheckCode(Action):
    def run(self, context: Context, call: Call) -> None:
        how: CodeCheck = call.request
        if how.implied and not _ran_to_its_end(context):
            return
        try:
            wanted = int(call.args[0])
        except ValueError:
            raise Failed(f"{call.args[0]!r} is not a whole number", fault=True) from None
        if (actual := how.subject.read(context)) is None:
            raise Failed(f"there is no {how.subject.name}, since the command did not end")
        if how.only_warns:
            if actual != wanted:
                context.warn(f"{how.subject.name} {actual} is not checked{_advice(context)}")
            return
        actual, of_command = context.observe(actual), isinstance(how.subject, ExitCode)
        if (actual == wanted) == how.negated:
            how.subject.explain(context)
            seen = f"{how.subject.name} is {actual}"
            if of_command and programs.has_died(actual) and (cause := crash(actual)):
                seen += f" (it died of {cause})"
            raise Failed(f"{seen}, expected {'another' if how.negated else wanted}")
        if of_command and actual:
            _note_ending(actual, how, context)


def _advice(context: Context) -> str:
    """In another format, the same line may mean that the command must succeed."""
    from symtest_project.lazy import advice

    path, session = Path(context.case.source), context.session
    found = context.state(_advice, lambda: advice(path, (), session))
    return f"; {found}" if found else ""


def _note_ending(code: int, how: CodeCheck, context: Context) -> None:
    if how.negated and (cause := crash(code)):
        context.warn(
            f"this passes although the command died of {cause}; name the code that is meant"
        )
    elif how.negated and code in CANNOT_RUN:
        context.warn(
            f"this passes on {code}, a shell's code for a missing program;"
            " name the code that is meant"
        )
    else:
        expect_ending(context, code)


def _ran_to_its_end(context: Context) -> bool:
    above = context.outcomes[-1]
    return above.output is not None and above.failure is None


class Error(Action):
    """In place of the calls of a spec that could not be loaded."""

    def run(self, context: Context, call: Call) -> None:
        raise Failed(call.request, kind="execution_error", status=Status.ERROR, fault=True)


class Exists(Action):
    def run(self, context: Context, call: Call) -> None:
        if not _is_there(call.args[0], context):
            raise Failed(f"{call.args[0]} does not exist")


class Absent(Action):
    def run(self, context: Context, call: Call) -> None:
        if _is_there(call.args[0], context):
            raise Failed(f"{call.args[0]} exists")
        if re.search(r"[*?]", call.args[0]):
            context.warn(f"{call.args[0]} is taken as one name, not as a glob, so this cannot fail")


def _is_there(name: str, context: Context) -> bool:
    return os.path.lexists(File(name).files(context)[0])

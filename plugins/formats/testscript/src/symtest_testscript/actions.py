"""A script's start, each of its lines, and its end."""

import os
from dataclasses import replace
from typing import NamedTuple

from symtest import Action, Call, Context, Failed
from symtest_baselines import Embedded
from symtest_flags import Settings
from symtest_settings import Surroundings
from symtest_steps import Check
from symtest_system import programs

from . import _conditions, _jobs
from ._checks import shared_check
from ._commands import obey
from ._order import Order
from ._state import Script
from ._words import Word, filled


def own_variables(work: str) -> dict[str, str]:
    return {
        "WORK": work,
        **dict.fromkeys(programs.HOME_VARIABLES, "/no-home"),
        **dict.fromkeys(programs.TEMPORARY_VARIABLES, os.path.join(work, ".tmp")),
        "devnull": os.devnull,
        "/": os.sep,
        ":": os.pathsep,
        "$": "$",
        "exe": programs.SUFFIX,
        "PWD": work,
    }


class Line(NamedTuple):
    """The request of `testscript.line`."""

    words: tuple[Word, ...]
    phase: str
    """The comment that it stands under."""
    runs_a_program: bool = False

    def order(self, script: Script) -> Order | None:
        """None if a condition does not hold."""
        order = Order.of(filled(self.words, script.value))
        for name, wanted in map(_conditions.apart, order.conditions):
            holds = _conditions.known(name, script.vocabulary.conditions)
            if holds is None:
                program = name.removeprefix("exec:")
                holds = program in script.vocabulary.commands or bool(script.program(program))
            if holds != wanted:
                return None
        return order

    def variables_read(self) -> list[str]:
        names: list[str] = []

        def note(name: str) -> str:
            names.append(name)
            return ""

        filled(self.words, note)
        return names

    def as_check(self, context: Context) -> Check | None:
        order = self.order(script := Script.of(context))
        return shared_check(script, order) if order else None


class Prepare(Action):
    def run(self, context: Context, call: Call) -> None:
        surroundings, settings = Surroundings.of(context), Settings.of(context.case)
        surroundings.offer_work()
        case, callers = context.case, context.session.environment
        given = {**case.default_environment, **case.environment}
        # The environment is empty anyway, so what a hermetic test keeps is what a script gets.
        kept = settings._replace(hermetic=True).admitted(callers)
        environment = own_variables(str(context.folder)) | surroundings.made | {**kept} | given
        environment["PATH"] = surroundings.with_path(environment.get("PATH", os.defpath))
        context.environment = environment | {"WORK": str(context.folder)}
        (context.folder / ".tmp").mkdir()
        if embedded := case.trait(Embedded):
            embedded.extract(context)


class RunLine(Action):
    def asserts(self, call: Call) -> bool:
        return bool(call.check or call.request.runs_a_program)

    def run(self, context: Context, call: Call) -> None:
        line: Line = call.request
        script = Script.of(context)
        try:
            if order := line.order(script):
                obey(script, order)
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise Failed(_in_place(message, call, context)) from None
        except Failed as failed:
            message = _in_place(failed.failure.message, call, context)
            proposals = failed.failure.proposals
            if proposals and (name := script.missing_program):
                message, proposals = f"{message}\nno update is proposed: {name!r} is missing", ()
            failed.failure = replace(failed.failure, message=message, proposals=proposals)
            raise


def _in_place(message: str, call: Call, context: Context) -> str:
    """With the line and its phase, and without the name of this run's folder."""
    first, *more = message.replace(str(context.folder), "$WORK").split("\n")
    phase = [f"# {call.request.phase}"] if call.request.phase else []
    return "\n".join([first, *phase, f"> {call.text}", *more])


class Finish(Action):
    def run(self, context: Context, call: Call) -> None:
        _jobs.finish(Script.of(context))

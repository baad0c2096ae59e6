"""The `vm` action."""

from __future__ import annotations

from typing import NamedTuple

from symtest import Action, Call, Context, Failed, Output, Session, Status, SymtestError
from symtest_documents import duration

from ._machine import Machine

_USAGE = (
    "usage: vm NAME [within DURATION] exec PROGRAM [ARGS] | vm NAME save SNAPSHOT"
    " | vm NAME restore SNAPSHOT"
)


class _Order(NamedTuple):
    machine: str
    verb: str
    words: tuple[str, ...]
    limit: str | None = None

    @classmethod
    def parse(cls, args: tuple[str, ...]) -> _Order:
        match args:
            case (name, "save" | "restore" as verb, snapshot):
                return cls(name, verb, (snapshot,))
            case (name, "exec", *argv) if argv:
                return cls(name, "exec", tuple(argv))
            case (name, "within", limit, "exec", *argv) if argv:
                if "$" not in limit and not duration(limit):
                    raise SymtestError("a time limit must be above 0")
                return cls(name, "exec", tuple(argv), limit)
        raise SymtestError(_USAGE)


class Vm(Action):
    def validate(self, call: Call, session: Session) -> None:
        _Order.parse(call.args)

    def run(self, context: Context, call: Call) -> None:
        order = _Order.parse(tuple(map(context.expand, call.args)))
        machine = context.resource(order.machine, Machine)
        command = call.text or " ".join(["vm", *call.args])
        if order.verb != "exec":
            (machine.save if order.verb == "save" else machine.restore)(order.words[0])
            context.emit(command, b"")
            return
        seconds = duration(order.limit or machine._settings.timeout)
        done = machine.execute(*order.words, timeout=seconds)
        context.emit(command, done.stdout, done.stderr, done.exit_code or 0)
        if done.exit_code is None:
            context.outputs[-1] = Output(command, None, *context.output[2:])
            raise Failed(f"timed out after {seconds:g} s", kind="timeout", status=Status.TIMEOUT)

"""The `ready` action."""

from __future__ import annotations

from symtest import Action, Call, Context, Session, SymtestError
from symtest_documents import trailing_duration

from ._readiness import Ready, background

_USAGE = "usage: ready port N | http URL [STATUS] | log REGEX, then optionally: within DURATION"


class WaitUntilReady(Action):
    prints = False

    def validate(self, call: Call, session: Session) -> None:
        if not any("$" in arg for arg in call.args):
            _parse(call.args)

    def run(self, context: Context, call: Call) -> None:
        ready, port = _parse(tuple(map(context.expand, call.args)))
        if ready.log is not None and not background(context):
            raise SymtestError("no background process is running, so there is no log to search")
        ready.wait("the background process", port, background(context), context)


def _parse(args: tuple[str, ...]) -> tuple[Ready, int]:
    words, _ = trailing_duration(args, "within", 0)
    timeout = Ready.timeout if words == args else args[-1]
    match words:
        case ("port", number) if number.isdecimal() and 0 < int(number) < 65536:
            return Ready(port=True, timeout=timeout), int(number)
        case ("http", url, *status) if len(status) < 2 and all(map(str.isdecimal, status)):
            whole = url if "://" in url else f"http://{url}"
            return Ready(http=whole, status=int(status[0]) if status else 200, timeout=timeout), 0
        case ("log", first, *more):
            return Ready(log=" ".join((first, *more)), timeout=timeout), 0
    raise SymtestError(_USAGE)

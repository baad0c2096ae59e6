"""What a test can ask of a mock server."""

import time
from typing import NamedTuple

from symtest import Context, Failed, SymtestError
from symtest_documents import trailing_duration

from ._mock import Mock, Received, Stub

_USAGE = (
    "usage: server NAME stub METHOD PATH [CODE [BODY]] | received METHOD PATH [within DURATION]"
    " | not received METHOD PATH | reset"
)


class Order(NamedTuple):
    fixture: str
    verb: str
    stub: Stub
    """The route, and for `stub` the reply."""
    patience: float = 0

    @classmethod
    def parse(cls, args: tuple[str, ...]) -> "Order":
        words, patience = (
            trailing_duration(args, "within", 0) if args[1:2] == ("received",) else (args, 0)
        )
        match words:
            case (name, "reset"):
                return cls(name, "reset", Stub(path="/"))
            case (name, "stub", method, path, code, *body) if code.isdecimal() and len(body) < 2:
                return cls(name, "stub", _route(method, path, int(code), "".join(body)))
            case (name, "stub" | "received" as verb, method, path):
                return cls(name, verb, _route(method, path), patience)
            case (name, "not", "received", method, path):
                return cls(name, "not received", _route(method, path))
        raise SymtestError(_USAGE)

    def carry_out(self, context: Context) -> list[Received]:
        """Returns the requests that `received` found."""
        mock = context.resource(self.fixture, Mock)
        if self.verb == "reset":
            mock.reset()
            return []
        if self.verb == "stub":
            mock.stub(self.stub)
            return []
        route = self.stub.method, self.stub.path
        deadline = time.monotonic() + self.patience
        while (
            not (found := [each for each in mock.received() if each[:2] == route])
            and time.monotonic() < deadline
        ):
            context.session.sleep(0.01)
        if bool(found) != (self.verb == "received"):
            raise Failed(f"{self.fixture} received {len(found) or 'no'} {' '.join(route)}")
        return found


def _route(method: str, path: str, code: int = 200, body: str = "") -> Stub:
    if not method.isalpha() or not path.startswith(("/", "$")) or "?" in path:
        raise SymtestError("a route is a METHOD and a PATH that starts with / and has no query")
    return Stub(method=method.upper(), path=path, code=code, body=body)

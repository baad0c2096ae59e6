"""What a test can ask of a mock server."""

import posixpath
import time
from typing import NamedTuple
from urllib.parse import unquote

from symtest import Context, Failed, SymtestError
from symtest_documents import nearest, trailing_duration

from ._headers import PROBE_AGENT, values
from ._mock import Mock, Received, Stub

_USUAL_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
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
            if doubt := self.stub.doubt():
                context.warn(doubt)
            mock.stub(self.stub)
            return []
        if self.verb == "received":
            return self._require_some(mock, context)
        self._require_none(mock, context)
        return []

    def _require_some(self, mock: Mock, context: Context) -> list[Received]:
        route, deadline = self.stub.route, time.monotonic() + self.patience
        mock.catch_up()
        while (
            not (found := [each for each in mock.received() if each.route == route])
            and time.monotonic() < deadline
        ):
            context.session.sleep(0.01)
        for refusal in mock.refused():
            if refusal.route == route:
                raise Failed(f"{self.fixture} received {refusal}")
            if not refusal.method:
                context.warn(f"{self.fixture} also received {refusal}; correct its sender")
        if not found:
            raise Failed(f"{self.fixture} received no {self.stub.method} {self.stub.path}")
        if all(PROBE_AGENT in values(each.headers, "User-Agent") for each in found):
            context.warn(
                f"{self.fixture} received {self.stub.method} {self.stub.path} only from a `ready`"
                " probe, and not from the test; probe another path"
            )
        return found

    def _require_none(self, mock: Mock, context: Context) -> None:
        route, method, path = self.stub.route, self.stub.method, self.stub.path
        unread, requests = mock.catch_up() + mock.refused(), mock.received()
        if count := sum(each.route == route for each in requests):
            raise Failed(f"{self.fixture} received {count} {method} {path}")
        if method not in _USUAL_METHODS and (meant := nearest(method, _USUAL_METHODS)):
            context.warn(f"hardly any client sends {method}; did you mean {meant}?")
        for refusal in unread:
            if refusal.route == route or not refusal.method:
                raise Failed(f"{self.fixture} received {refusal}")
        for other in dict.fromkeys(each.path for each in requests if each.method == method):
            if _loosely(other) == _loosely(path):
                context.warn(
                    f"{self.fixture} received {method} {other}, which a server may take for {path};"
                    " if you mean that request, spell its path so"
                )


def _loosely(path: str) -> list[str]:
    """As many servers read it: with `..` and `//` resolved, and each part decoded."""
    resolved = posixpath.normpath(f"/{path.lstrip('/')}")
    parts = resolved.split("/") + ([""] if path.endswith("/") else [])
    return [unquote(part, errors="surrogateescape") for part in parts]


def _route(method: str, path: str, code: int = 200, body: str = "") -> Stub:
    if not method.isalpha() or not path.startswith(("/", "$")) or "?" in path:
        raise SymtestError("a route is a METHOD and a PATH that starts with / and has no query")
    return Stub(method=method.upper(), path=path, code=code, body=body)

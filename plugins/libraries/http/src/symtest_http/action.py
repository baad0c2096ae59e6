"""`http METHOD URL [BODY]` for formats with no HTTP lines of their own.

Its output is the body. Its exit code is 0, or the status if that is 400 or more.
"""

from __future__ import annotations

from symtest import Action, Call, Context, Session, SymtestError

from ._client import METHODS, send
from ._messages import Request
from ._urls import absolute, masked


class Http(Action):
    verbatim_after = 2

    def validate(self, call: Call, session: Session) -> None:
        if len(call.args) not in (2, 3) or call.args[0].lower() not in METHODS:
            raise SymtestError(f"usage: http {'|'.join(METHODS)} URL [BODY]")

    def run(self, context: Context, call: Call) -> None:
        method, url, *body = call.args
        data = body[0].encode(errors="surrogateescape") if body else None
        response = send(Request(method, absolute(url, None), body=data), context, call.timeout)
        exit_code = response.status if response.status >= 400 else 0
        response.payload.emit(context, f"http {method} {masked(url)}", exit_code)

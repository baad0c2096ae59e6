"""`http METHOD URL [BODY]` for formats with no HTTP lines of their own.

Its output is the body. Its exit code is 0, or the status if that is 400 or more.
"""

from __future__ import annotations

from symtest import Action, Call, Context, Session, SymtestError

from ._client import METHODS, Request, absolute, send


class Http(Action):
    verbatim_after = 2

    def validate(self, call: Call, session: Session) -> None:
        if len(call.args) not in (2, 3) or call.args[0].lower() not in METHODS:
            raise SymtestError(f"usage: http {'|'.join(METHODS)} URL [BODY]")

    def run(self, context: Context, call: Call) -> None:
        method, url, *body = call.args
        request = Request(method, absolute(url, None), body=body[0].encode() if body else None)
        response = send(request, context, call.timeout)
        context.emit(
            f"http {method} {url}",
            response.body,
            exit_code=response.status if response.status >= 400 else 0,
        )

"""`http` and `server` lines."""

from __future__ import annotations

from dataclasses import replace

from symtest import Action, Call, Context
from symtest_http import Request, absolute, send
from symtest_http_mock import Order

from ._state import State
from .archive import encode


def _headers(call: Call, state: State) -> tuple[tuple[str, str], ...]:
    return tuple(
        (state.expand(name), state.expand(value)) for name, value in call.options["headers"]
    )


class Http(Action):
    def run(self, context: Context, call: Call) -> None:
        state, body = State.of(context), call.options["body"]
        method, url, base = map(state.expand, call.args)
        request = Request(
            method, absolute(url, base), _headers(call, state), body and encode(state.value(body))
        )
        state.response = send(request, context, call.timeout, follow=not call.options.get("stay"))


class Server(Action):
    def run(self, context: Context, call: Call) -> None:
        state, options = State.of(context), call.options
        order = Order.parse(tuple(map(state.expand, call.args)))
        reply = replace(
            order.stub,
            code=int(state.expand(options["code"])) if "code" in options else order.stub.code,
            headers=dict(_headers(call, state)),
            body=state.value(options["body"]) if "body" in options else order.stub.body,
        )
        if order.verb == "received":
            state.requests = []
        if found := order._replace(stub=reply).carry_out(context):
            state.requests = found

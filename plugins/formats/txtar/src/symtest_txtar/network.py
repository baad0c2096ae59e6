"""`http` and `server` lines."""

from dataclasses import replace

from symtest import Action, Call, Context
from symtest_http import Order, Request, absolute, send
from symtest_steps import File, Text
from symtest_steps.sides import read

from ._messages import Message, Traffic
from .archive import encode
from .words import READING


class Http(Action):
    def run(self, context: Context, call: Call) -> None:
        message: Message = call.request
        method, url, base = call.args
        body = None if message.body is None else encode(_value(message.body, context))
        request = Request(method, absolute(url, base), message.headers, body)
        response = send(request, context, call.timeout, follow=message.follows_redirects)
        Traffic.of(context).response = response


class Server(Action):
    def run(self, context: Context, call: Call) -> None:
        message: Message = call.request
        order = Order.parse(call.args)
        reply = replace(
            order.stub,
            code=order.stub.code if message.code is None else int(message.code),
            headers=dict(message.headers),
            body=order.stub.body if message.body is None else _value(message.body, context),
        )
        traffic = Traffic.of(context)
        if order.verb == "received":
            traffic.requests = []
        if found := order._replace(stub=reply).carry_out(context):
            traffic.requests = found


def _value(operand: File | Text, context: Context) -> str:
    if isinstance(operand, Text):
        return operand.text
    return read(operand._replace(start=str(context.folder)), READING, context)

"""`http` and `server` lines, and those below them that no shared step carries out."""

from dataclasses import replace

from symtest import Action, Call, Context, Failed
from symtest_baselines import note_bad_answer
from symtest_flags import Settings
from symtest_http import Order, Request, absolute, in_charset, is_plain, latest_response, send
from symtest_steps import Text
from symtest_steps.sides import read

from ._captures import FromResponse, by_header
from ._messages import Header, Message, Traffic, attach_response
from .archive import decode, encode
from .words import READING

_FIRST_ERROR = 400


class Http(Action):
    def run(self, context: Context, call: Call) -> None:
        message: Message = call.request
        method, url, base = call.args
        request = Request(method, absolute(url, base), message.headers, _body(message, context))
        response = send(
            request,
            context,
            call.timeout,
            follow=message.follows_redirects,
            patient=message.is_patient,
        )
        if response.status < _FIRST_ERROR or message.status_is_checked:
            return
        if Settings.of(context.case).strict:
            attach_response(context)
            raise Failed(
                f"the status is {response.status}, and no line checks it;"
                f" if that is meant, add 'resp code == {response.status}'",
                kind="resp_code",
            )
        note_bad_answer(context, f"the request at {call.location} got a {response.status}")


class CaptureFromResponse(Action):
    def asserts(self, call: Call) -> bool:
        return True

    def run(self, context: Context, call: Call) -> None:
        try:
            value = self.peek(context, call)
        except Failed as failed:
            attach_response(context)
            status = latest_response(context).status
            raise Failed(f"nothing to capture from the response, a {status}: {failed}") from None
        name, source = call.args
        if value.isspace():
            context.warn(f"{source} gives only white space, so ${name} is as good as empty")
        context.variables[name] = value

    # These three keep a secret out of a test that stops above its capture.
    def peek(self, context: Context, call: Call) -> str:
        how: FromResponse = call.request
        name, source = call.args
        if not (value := how.take(name, source, context)):
            raise Failed(f"{source} gives an empty text")
        return value

    def searched(self, context: Context, call: Call) -> str:
        response = latest_response(context)
        headers = response.headers if call.request.take is by_header else ()
        return "\n".join([decode(response.payload.text()), *(value for _, value in headers)])

    def is_renewed_by(self, call: Call) -> bool:
        return call.action == "txtar.http"


class HeaderExists(Action):
    def run(self, context: Context, call: Call) -> None:
        header: Header = call.request
        header.required_values(context)


class HeaderAbsent(Action):
    def run(self, context: Context, call: Call) -> None:
        header: Header = call.request
        if values := header.values(context):
            raise Failed(f"{header.name} is there: {', '.join(values)}")
        if header.message == "request":
            Traffic.of(context).warn_of_earlier_requests(context)


class Server(Action):
    def run(self, context: Context, call: Call) -> None:
        message: Message = call.request
        order = Order.parse(call.args)
        if message.body is None and order.stub.body:
            message = message._replace(body=Text(order.stub.body))
        reply = replace(
            order.stub,
            code=order.stub.code if message.code is None else int(message.code),
            headers=_by_name(message.headers),
            body=decode(_body(message, context) or b""),
        )
        traffic = Traffic.of(context)
        if order.verb == "received":
            traffic.requests = []
        if found := order._replace(stub=reply).carry_out(context):
            traffic.requests = found


def _by_name(headers: tuple[tuple[str, str], ...]) -> dict[str, tuple[str, ...]]:
    """Each header's values in order, under the first spelling of its name."""
    spellings: dict[str, str] = {}
    grouped: dict[str, tuple[str, ...]] = {}
    for name, value in headers:
        spelling = spellings.setdefault(name.lower(), name)
        grouped[spelling] = (*grouped.get(spelling, ()), value)
    return grouped


def _body(message: Message, context: Context) -> bytes | None:
    if message.body is None:
        return None
    if isinstance(message.body, Text):
        return in_charset(message.body.text, message.headers)
    # What looks like white space at the end of gzip or UTF-16 is a part of the data.
    reading = READING if is_plain(message.headers) else READING._replace(trim="nothing")
    return encode(read(message.body._replace(start=str(context.folder)), reading, context))

"""HTTP messages: what a script says of those that it sends, and what it can check of others."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_plus

from symtest import Context, Failed
from symtest_http import Body, Received, is_plain, latest_response, location, spelled_like
from symtest_steps import Check, File, Subject, Text
from symtest_steps.expected import expected_path
from symtest_steps.sides import read

from .archive import encode
from .words import READING

_SHOWN_BYTES = 2000


class Message(NamedTuple):
    """A request or a stub's reply, as the lines under its own line describe it."""

    headers: tuple[tuple[str, str], ...] = ()
    body: File | Text | None = None
    code: str | None = None
    follows_redirects: bool = True
    status_is_checked: bool = False
    is_patient: bool = False
    """The script's settings give a `timeout`, which replaces the limit on silence."""


class Traffic:
    """The requests that the latest `received` line found."""

    requests: list[Received]

    @classmethod
    def of(cls, context: Context) -> "Traffic":
        return context.state(cls, cls)

    @property
    def request(self) -> Received:
        if not self.requests:
            raise Failed("there is no such request to check")
        return self.requests[-1]

    def warn_of_earlier_requests(self, context: Context) -> None:
        """For a check that something is absent."""
        if (count := len(self.requests)) > 1:
            context.warn(
                f"this sees only the last of {count} requests; `reset` the mock between them"
            )


class Part(NamedTuple):
    """`resp body`, `resp redirect`, `request body` or `request query`."""

    name: str

    def files(self, context: Context) -> tuple[Path, ...]:
        traffic, check = Traffic.of(context), _check(context)
        if self.name.startswith("request") and check and check.negated:
            traffic.warn_of_earlier_requests(context)
        if self.name == "resp body":
            data = _body(latest_response(context).payload, context)
        elif self.name == "resp redirect":
            data = encode(location(latest_response(context)))
        elif self.name == "request body":
            data = _body(traffic.request.payload, context)
        else:
            data = encode(_query(traffic.request.query, context))
        return _saved(data, context)


class Header(NamedTuple):
    """Each of its values is a line."""

    message: str
    field: str

    @property
    def name(self) -> str:
        return f"the header {self.field}"

    def files(self, context: Context) -> tuple[Path, ...]:
        return _saved(encode("".join(f"{value}\n" for value in self.values(context))), context)

    def values(self, context: Context) -> list[str]:
        message = (
            latest_response(context) if self.message == "resp" else Traffic.of(context).request
        )
        return [value for key, value in message.headers if key.lower() == self.field.lower()]

    def required_values(self, context: Context) -> list[str]:
        if values := self.values(context):
            return values
        hint = ""
        if (self.message, self.field.lower()) == ("resp", "location"):
            hint = " (a redirect is followed, unless `resp code` or `resp redirect` looks at it)"
        raise Failed(f"{self.name} is absent{hint}")


class HeaderValues(NamedTuple):
    """A header whose values an operator judges one by one."""

    header: Header

    @property
    def name(self) -> str:
        return f"{self.header.message} header"

    def files(self, context: Context) -> tuple[Path, ...]:
        return self.header.files(context)

    def alternatives(self, context: Context) -> list[Subject]:
        check = _check(context)
        if self.header.message == "request" and check and check.negated:
            Traffic.of(context).warn_of_earlier_requests(context)
        values = dict.fromkeys(self.header.required_values(context))
        return [_Value(self.header.name, value) for value in values]


class _Value(NamedTuple):
    name: str
    text: str

    def files(self, context: Context) -> tuple[Path, ...]:
        # As a whole line it can equal an embedded file, even where nothing is trimmed.
        return _saved(encode(self.text and f"{self.text}\n"), context)


class Number(NamedTuple):
    """`resp code` or `request count`."""

    name: str

    def read(self, context: Context) -> int:
        if self.name == "resp code":
            return latest_response(context).status
        return len(Traffic.of(context).requests)

    def explain(self, context: Context) -> None:
        if self.name == "resp code":
            attach_response(context)


def attach_response(context: Context) -> None:
    if (response := latest_response(context)).body:
        context.attach("response body", response.payload.glimpse(_SHOWN_BYTES))


def _body(body: Body, context: Context) -> bytes:
    if is_plain(body.headers):
        return body.data
    try:
        _operand(context).encode()
    except UnicodeError:
        return body.content()  # An operand that is not UTF-8 is in the body's own charset.
    return body.text()


def _query(query: str, context: Context) -> str:
    if "%" not in query and "+" not in query:
        return query
    spelled = spelled_like(operand := _operand(context), query)
    check = _check(context)
    is_hidden = operand not in spelled and operand in unquote_plus(query)
    if check and check.negated and is_hidden:
        context.warn(f"the query {query} holds {operand} in escaped form; check for that form")
    return spelled


def _check(context: Context) -> Check | None:
    """The one in progress."""
    request = context.call.request if context.call else None
    return request if isinstance(request, Check) else None


def _operand(context: Context) -> str:
    """Of the check in progress. It tells which spelling of a subject the check is about."""
    if not (check := _check(context)):
        return ""
    written = context.expand(check.expected.written)
    if isinstance(check.expected, Text):
        return written
    file = File(str(expected_path(File(written), context)))
    # The check itself reports a missing file, or creates it.
    return read(file, READING, context) if file.path(context.folder).is_file() else ""


def _saved(data: bytes, context: Context) -> tuple[Path, ...]:
    path = context.new_path()
    path.write_bytes(data)
    return (path,)

"""HTTP messages: what a script says of those that it sends, and what it can check of others."""

from pathlib import Path
from typing import NamedTuple

from symtest import Context, Failed
from symtest_http import Received, Response
from symtest_steps import File, Text

from .archive import encode

_SHOWN_BYTES = 2000


class Message(NamedTuple):
    """A request or a stub's reply, as the lines under its own line describe it."""

    headers: tuple[tuple[str, str], ...] = ()
    body: File | Text | None = None
    code: str | None = None
    follows_redirects: bool = True


class Traffic:
    """The latest response, and the requests that the latest `received` line found."""

    response: Response
    requests: list[Received]

    @classmethod
    def of(cls, context: Context) -> "Traffic":
        return context.state(cls, cls)

    @property
    def request(self) -> Received:
        if not self.requests:
            raise Failed("there is no such request to check")
        return self.requests[-1]


class Part(NamedTuple):
    """`resp body`, `resp redirect`, `request body` or `request query`."""

    name: str

    def files(self, context: Context) -> tuple[Path, ...]:
        traffic = Traffic.of(context)
        if self.name == "resp body":
            return _saved(traffic.response.body, context)
        if self.name == "resp redirect":
            if not (places := traffic.response.values("location")):
                raise Failed(f"the response, a {traffic.response.status}, has no Location header")
            return _saved(encode(places[0]), context)
        request = traffic.request
        return _saved(
            encode(request.body if self.name == "request body" else request.query), context
        )


class Header(NamedTuple):
    """Each of its values is a line."""

    message: str
    field: str

    @property
    def name(self) -> str:
        return f"the header {self.field}"

    def files(self, context: Context) -> tuple[Path, ...]:
        traffic = Traffic.of(context)
        headers = traffic.response.headers if self.message == "resp" else traffic.request.headers
        lines = (f"{value}\n" for key, value in headers if key.lower() == self.field.lower())
        return _saved(encode("".join(lines)), context)


class Number(NamedTuple):
    """`resp code` or `request count`."""

    name: str

    def read(self, context: Context) -> int:
        traffic = Traffic.of(context)
        return traffic.response.status if self.name == "resp code" else len(traffic.requests)

    def explain(self, context: Context) -> None:
        if self.name == "resp code" and (body := Traffic.of(context).response.body):
            context.attach("response body", body[:_SHOWN_BYTES])


def _saved(data: bytes, context: Context) -> tuple[Path, ...]:
    path = context.new_path()
    path.write_bytes(data)
    return (path,)

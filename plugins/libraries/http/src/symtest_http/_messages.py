"""What the client sends, and what it gets."""

from typing import NamedTuple

from ._bodies import Body
from ._headers import values

MAX_RESPONSE = 256 * 2**20


class Request(NamedTuple):
    method: str
    url: str
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes | None = None


class Response(NamedTuple):
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    """As it was sent, so perhaps compressed. Checks read `payload`."""

    def values(self, name: str) -> list[str]:
        return values(self.headers, name)

    @property
    def payload(self) -> Body:
        return Body("the response's body", self.body, self.headers, MAX_RESPONSE)

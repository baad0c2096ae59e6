"""The framing of HTTP/1.1 (RFC 9112), where `http.client` alone would take a part for the whole.

Importing this module is slow, so do it late.
"""

import re
from collections.abc import Iterable
from email.errors import FirstHeaderLineIsContinuationDefect, MissingHeaderBodySeparatorDefect
from http import HTTPStatus
from http.client import HTTPException, HTTPMessage, HTTPResponse, parse_headers
from io import BufferedIOBase
from typing import Any, cast

from ._headers import Headers, codings, framing_fault, is_chunked, words

__all__ = [
    "FinalResponse",
    "WholeLines",
    "as_text",
    "codings",
    "content_length",
    "framing_fault",
    "has_body",
    "is_chunked",
    "read_headers",
    "words",
]

_LOST_HEADERS = (FirstHeaderLineIsContinuationDefect, MissingHeaderBodySeparatorDefect)


class WholeLines:
    """A stream of lines whose end is an error, and not the blank line that ends a head."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream
        self.close = stream.close

    def readline(self, limit: int) -> bytes:
        line = self._stream.readline(limit)
        if len(line) < limit and not line.endswith(b"\n"):
            raise HTTPException("the connection closed before the message was whole")
        return line


class FinalResponse(HTTPResponse):
    """The answer that follows any interim ones. It is a connection's `response_class`."""

    def __init__(self, *args: Any, method: str = "", **options: Any) -> None:
        super().__init__(*args, method=method, **options)  # type: ignore[misc]
        self._request_method = method

    def begin(self) -> None:
        stream = self.fp
        self.fp = cast(Any, WholeLines(stream))
        try:
            super().begin()
            while self.status < HTTPStatus.OK and self.status != HTTPStatus.SWITCHING_PROTOCOLS:
                self.headers = cast(Any, None)  # Or `begin` would take the head as read.
                super().begin()
        finally:
            if self.fp:
                self.fp = stream
        headers = _fields(self.headers)
        self.chunked, self.chunk_left = False, None
        if not has_body(self._request_method, self.status):
            self.length = 0
        elif codings(headers, "Transfer-Encoding"):
            self.chunked, self.length = is_chunked(headers), None
        else:
            self.length = content_length(headers)


def has_body(method: str, status: int) -> bool:
    """Whether an answer with that status, to that method, can have one."""
    return method != "HEAD" and status >= 200 and status not in (204, 304)


def read_headers(stream: BufferedIOBase) -> list[tuple[str, str]]:
    """Up to and with the blank line. Raises HTTPException unless all of them could be read."""
    return _fields(parse_headers(cast(Any, WholeLines(stream))))


def as_text(headers: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """From the Latin-1 of `http.client` to UTF-8, each on one line and with no space around it."""
    return [(name, _unfolded(value)) for name, value in headers]


def content_length(headers: Headers) -> int | None:
    if not (lengths := words(headers, "Content-Length")):
        return None
    if len(set(lengths)) > 1 or not re.fullmatch("[0-9]{1,30}", lengths[0]):
        raise HTTPException(f"Content-Length is not valid: {', '.join(lengths)[:80]}")
    return int(lengths[0])


def _fields(message: HTTPMessage) -> list[tuple[str, str]]:
    # The parser takes all that follows such a line for a body, and only notes the fact.
    if any(isinstance(defect, _LOST_HEADERS) for defect in message.defects):
        raise HTTPException("a line among the headers is not NAME: VALUE")
    return as_text(message.items())


def _unfolded(value: str) -> str:
    lines = (line.strip(b" \t") for line in value.encode("latin-1").splitlines())
    return b" ".join(filter(None, lines)).decode(errors="surrogateescape")

"""Regular expressions with the meaning that Go gives them. They match in linear time."""

import re
from functools import lru_cache
from typing import Any

from symtest import SymtestError

__all__ = ["count", "regex", "search"]


@lru_cache(maxsize=1024)
def regex(pattern: str) -> Any:
    """It works on bytes. Raises SymtestError if the pattern is invalid."""
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(_encode(pattern), options)
    except re2.error as error:
        raise SymtestError(f"invalid regex: {_decode(error.args[0])}") from None


def search(pattern: str, text: str) -> str | None:
    """The first match."""
    match = regex(pattern).search(_as_subject(text))
    return _decode(match[0]) if match else None


def count(pattern: str, text: str) -> int:
    """Of matches. An empty one does not count right after another, or within a character."""
    data, found, latest_end = _as_subject(text), 0, -1
    for match in regex(pattern).finditer(data):
        start, end = match.span()
        if start < end or (start != latest_end and not b"\x80" <= data[end : end + 1] < b"\xc0"):
            found += 1
        latest_end = end
    return found


def _as_subject(text: str) -> bytes:
    """Go reads each byte that is not UTF-8 as U+FFFD. In RE2, not even `.` would match it."""
    return (text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)).encode()


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")

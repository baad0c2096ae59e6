"""Reading a message's headers, any of which may be repeated."""

from collections.abc import Sequence

Headers = Sequence[tuple[str, str]]

PROBE_AGENT = "symtest-ready"
"""The User-Agent of a request that only asks whether a service is ready."""


def values(headers: Headers, name: str) -> list[str]:
    return [value for key, value in headers if key.lower() == name.lower()]


def words(headers: Headers, name: str) -> list[str]:
    """The items of a header that is a list, such as `gzip, chunked`, in lower case."""
    items = (item.strip().lower() for item in ",".join(values(headers, name)).split(","))
    return [item for item in items if item]


def codings(headers: Headers, name: str) -> list[str]:
    """Those that the header lists, in the order in which they were applied."""
    return [coding for coding in words(headers, name) if coding != "identity"]


def is_chunked(headers: Headers) -> bool:
    return codings(headers, "Transfer-Encoding")[-1:] == ["chunked"]


def framing_fault(headers: Headers, size: int) -> str | None:
    """Why a body of that size would not arrive whole under these headers, with the cure."""
    lengths = values(headers, "Content-Length")
    if codings(headers, "Transfer-Encoding"):
        if lengths:
            return "Content-Length contradicts Transfer-Encoding; remove one of them"
        if not is_chunked(headers):
            return "Transfer-Encoding does not end with chunked; add that, or remove the header"
    elif any(length.strip() != str(size) for length in lengths):
        return (
            f"Content-Length is {', '.join(lengths)}, but the body has {size} bytes;"
            " remove the header, and the right one is sent"
        )
    return None

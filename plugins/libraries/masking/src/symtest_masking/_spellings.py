"""The ways in which symtest, or a common program, may write a value."""

import base64
import contextlib
import html
import json
import re
from collections.abc import Iterator
from urllib.parse import quote, quote_plus

_SHORTEST = 6
"""A shorter encoding would turn up by chance."""


def spellings(value: str) -> set[str]:
    data = value.encode(errors="surrogateescape")
    encoded = (*_in_base64(data), *_in_utf16(value))
    long_enough = (each for each in encoded if len(each) >= _SHORTEST)
    return {value, *_escaped(value, data), *_in_urls(data), *long_enough}


def _escaped(value: str, data: bytes) -> Iterator[str]:
    yield data.decode(errors="replace")
    yield value.replace("\r\n", "\n")
    # Python escapes a single quote only in a text that has a double one too.
    yield from (repr(value)[1:-1], repr(f'{value}"')[1:-2], repr(data)[2:-1])
    for in_json in (json.dumps(value)[1:-1], json.dumps(value, ensure_ascii=False)[1:-1]):
        yield in_json
        yield in_json.replace("/", "\\/")
        yield re.sub("[<>&]", lambda mark: f"\\u{ord(mark[0]):04x}", in_json)  # As Go does.
    for in_shell in ("'\\''", "'\"'\"'", "''"):
        yield value.replace("'", in_shell)
    yield re.sub(r'(["$`\\])', r"\\\1", value)
    yield re.sub(r"([^\w%+./:=@\n-])", r"\\\1", value)  # `printf %q`
    yield re.escape(value)
    yield value.replace(",", "\\,")  # `--env`
    yield value.replace('"', '""')
    yield from (each.replace("$", "$$") for each in (value, value.replace('"', '""')))  # A script
    yield value.replace("${", "$${").replace("[..]", "${[..]}")  # A pattern
    yield html.escape(value)
    yield html.escape(value, quote=False)


def _in_urls(data: bytes) -> Iterator[str]:
    for quoted in (quote(data), quote(data, ""), quote(data, "!*'()"), quote_plus(data)):
        yield quoted
        yield re.sub("%..", lambda escape: escape[0].lower(), quoted)


def _in_base64(data: bytes) -> Iterator[str]:
    """Within other data, as after the `user:` of a Basic header, it has one of three offsets."""
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(data).decode()
        for offset, mixed in enumerate((0, 2, 3)):
            # The characters at both ends also hold bits of the neighbours.
            padded = bytes(offset) + data
            yield encode(padded).decode()[mixed : len(padded) * 8 // 6]


def _in_utf16(value: str) -> Iterator[str]:
    with contextlib.suppress(UnicodeError):
        yield value.encode("utf-16-le").decode(errors="surrogateescape").removesuffix("\0")

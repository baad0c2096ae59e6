"""URLs, as RFC 3986 reads them."""

import re
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from symtest import SymtestError

LOOPBACK = r"(.+\.)?localhost|127(\.\d+){3}|::1|0\.0\.0\.0"
"""A regex for the names of this machine."""
_DELIMITERS = "/?:@!$&'()+*,;="
"""In a path or a query, each of these means something other than its escape."""
_SERVER_FIRST = r"""(?x)                  # Takes u:p@host:80/a. Leaves host/a and /a:80.
    ( [^/?\#]* @ )?                       # a user and a password
    ( [\w.-]+ | \[ [0-9a-fA-F:]+ \] )     # the host
    : \d+ ( [/?] | $ )
"""


def absolute(url: str, base: str | None) -> str:
    if re.match(r"https?://", url, re.IGNORECASE):
        return url
    if re.match(_SERVER_FIRST, url):
        return f"http://{url}"
    if not base:
        raise SymtestError(f"{masked(url)} names no server, and there is no default address")
    return f"{absolute(base, None).rstrip('/')}/{url.lstrip('/')}"


def masked(url: str) -> str:
    """For messages: with stars in place of its password."""
    scheme, slashes, rest = url.partition("://") if "://" in url else ("", "", url)
    server = re.split("[/?#]", rest)[0]
    if "@" not in server and re.search(r":[^\]]*[^\d\]]$", server):
        server = rest  # No port follows the colon, so a password holds an unescaped / ? or #.
    userinfo = server.rpartition("@")[0]
    user, _, password = userinfo.partition(":")
    return f"{scheme}{slashes}{user}:***{rest[len(userinfo) :]}" if password else url


def split_credentials(url: str) -> tuple[str, str | None]:
    """The URL less its `user:password@`, and that as the value of an Authorization header.

    Raises ValueError, which does not quote the URL, if its server is not valid.
    """
    try:
        parts = urlsplit(url)
        is_valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError("the host or the port is not valid")
    userinfo, at, _ = parts.netloc.rpartition("@")
    bare = url.replace(userinfo + at, "", 1)
    if not userinfo:
        return bare, None
    from base64 import b64encode

    user, _, password = userinfo.partition(":")
    pair = unquote_to_bytes(f"{user}:{password}".encode(errors="surrogateescape"))
    return bare, f"Basic {b64encode(pair).decode()}"


def request_target(url: str) -> str:
    """The path and the query, with what cannot be sent escaped. `..` stays."""
    target = re.sub(r"^[^/]*//[^/?]*/?", "/", url.partition("#")[0])
    target = re.sub("%(?![0-9a-fA-F]{2})", "%25", target)
    return quote(target, _DELIMITERS + "%", errors="surrogateescape")


def normal_path(path: str) -> str:
    """The one spelling of equivalent paths: `/é` and `/%c3%a9` are one, `/a%2Fb` and `/a/b` two."""
    return "".join(
        piece if piece in _DELIMITERS else _escaped_once(piece)
        for piece in re.split(f"([{_DELIMITERS}])", path)
    )


def _escaped_once(text: str) -> str:
    return quote(unquote_to_bytes(text.encode(errors="surrogateescape")), safe="")


def spelled_like(operand: str, query: str) -> str:
    """The query, with the escapes undone of those characters that the operand writes out.

    Those of delimiters stay. An operand with a `%` is about the escapes themselves.
    """
    if "%" in operand:
        return query
    written = set(operand) - set(_DELIMITERS)

    def respell(escapes: re.Match[str]) -> str:
        spelled, start = [], 0
        for character in unquote(escapes[0], errors="surrogateescape"):
            end = start + len("%00") * len(character.encode(errors="surrogateescape"))
            spelled.append(character if character in written else escapes[0][start:end])
            start = end
        return "".join(spelled)

    return re.sub("(?:%[0-9a-fA-F]{2})+", respell, query)

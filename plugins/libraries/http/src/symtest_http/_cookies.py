"""A cookie jar: the standard library's, which here treats the local machine as browsers do."""

import re
import urllib.request
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from typing import Any, NamedTuple, cast
from urllib.parse import urlsplit

from ._headers import values
from ._messages import Request, Response
from ._urls import LOOPBACK, request_target


class _Policy(DefaultCookiePolicy):
    def return_ok_secure(self, cookie: Cookie, request: urllib.request.Request) -> bool:
        is_local = re.fullmatch(LOOPBACK, _host(request))
        return bool(is_local or super().return_ok_secure(cookie, request))

    def return_ok_domain(self, cookie: Cookie, request: urllib.request.Request) -> bool:
        # The library stores a cookie with `Domain=localhost`, but would never send it.
        return cookie.domain == f".{_host(request)}" or super().return_ok_domain(cookie, request)


class _Answer(NamedTuple):
    """As much of a response as the library reads."""

    response: Response

    def info(self) -> "_Answer":
        return self

    def get_all(self, name: str, _default: object) -> list[str]:
        return self.response.values(name)


class Jar:
    def __init__(self) -> None:
        self._cookies = CookieJar(_Policy(strict_ns_domain=_Policy.DomainStrictNonDomain))

    def copy(self) -> "Jar":
        twin = Jar()
        for cookie in self._cookies:
            twin._cookies.set_cookie(cookie)
        return twin

    def added_to(self, request: Request) -> Request:
        """A cookie that the request names itself wins, and an empty header asks for none."""
        given = values(request.headers, "Cookie")
        own = _pairs(given)
        if given and not own:
            return _with_cookies(request, [])
        self._cookies.add_cookie_header(asking := _for_the_library(request.url))
        named = set(map(_name, own))
        stored = _pairs([asking.get_header("Cookie", "")])
        more = [pair for pair in stored if _name(pair) not in named]
        return _with_cookies(request, own + more) if more else request

    def keep(self, response: Response, request: Request) -> Request:
        """Returns the request less its own cookies that the server has replaced, for a redirect."""
        if not (offered := response.values("Set-Cookie")):
            return request
        self._cookies.extract_cookies(cast(Any, _Answer(response)), _for_the_library(request.url))
        replaced = set(map(_name, offered))
        own = _pairs(values(request.headers, "Cookie"))
        return _with_cookies(request, [pair for pair in own if _name(pair) not in replaced])


def _for_the_library(url: str) -> urllib.request.Request:
    parts = urlsplit(url)
    return urllib.request.Request(f"{parts.scheme}://{parts.netloc}{request_target(url)}")


def _host(request: urllib.request.Request) -> str:
    return urlsplit(request.full_url).hostname or ""


def _pairs(headers: list[str]) -> list[str]:
    return [pair.strip() for header in headers for pair in header.split(";") if pair.strip()]


def _name(pair: str) -> str:
    return pair.partition("=")[0].strip()


def _with_cookies(request: Request, pairs: list[str]) -> Request:
    headers = [pair for pair in request.headers if pair[0].lower() != "cookie"]
    if pairs:
        headers.append(("Cookie", "; ".join(pairs)))
    return request._replace(headers=tuple(headers))

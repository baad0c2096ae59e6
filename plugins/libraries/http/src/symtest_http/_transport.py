"""One request and its answer, through urllib3."""

import re
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from symtest import Context

from ._headers import is_chunked, values
from ._messages import MAX_RESPONSE, Request, Response
from ._urls import LOOPBACK, absolute, masked, request_target, split_credentials
from ._waiting import Watch
from .wire import FinalResponse, as_text


class _Connection(HTTPConnection):
    response_class = FinalResponse

    def __init__(self, *, watch: Watch[Response], **options: Any) -> None:
        super().__init__(**options)
        self._watch = watch

    def connect(self) -> None:
        super().connect()
        self._watch.connected(self.sock.fileno())


class _SecureConnection(_Connection, HTTPSConnection):
    pass


_CONNECTIONS: dict[str | None, Any] = {"http": _Connection, "https": _SecureConnection}


def exchange(
    request: Request, context: Context, deadline: float, silence: float | None
) -> Response:
    """Raises OutOfTime at the deadline, and ValueError with the cause of any other trouble."""
    url = urlsplit(request.url)
    proxy = _proxy(url.scheme, url.hostname or "", context.environment)
    watch = Watch[Response](deadline)
    try:
        return watch.run(lambda: _ask(request, proxy, watch, silence), context)
    except urllib3.exceptions.ReadTimeoutError:
        cause = f"no answer in {silence:g} s" if silence else "no answer in time"
    except urllib3.exceptions.ProtocolError as error:
        cause = str(error.args[-1])
        if "IncompleteRead" in cause:
            cause = "the body is cut short, or its chunks are not valid"
    except (urllib3.exceptions.HTTPError, HTTPException, OSError) as error:
        cause = str(error.__cause__ or error)
    raise ValueError(cause)


def _ask(
    request: Request, proxy: str | None, watch: Watch[Response], silence: float | None
) -> Response:
    headers = urllib3.HTTPHeaderDict(
        [(name, _on_the_wire(value)) for name, value in request.headers]
    )
    for name in ("User-Agent", "Accept-Encoding"):
        headers.setdefault(name, urllib3.util.SKIP_HEADER)
    url, target = urlsplit(request.url), request_target(request.url)
    if proxy and url.scheme == "http":
        target = f"http://{url.netloc}{target}"
    with _manager(proxy) as pools:
        # The pool, unlike its manager, leaves `..` in a path alone.
        pool = pools.connection_from_url(f"{url.scheme}://{url.netloc}")
        pool.ConnectionCls = _CONNECTIONS[pool.scheme]
        pool.conn_kw["watch"] = watch
        answer = pool.urlopen(
            request.method.upper(),
            target,
            request.body,
            headers,
            retries=False,
            redirect=False,
            assert_same_host=False,
            timeout=silence or watch.socket_timeout,
            chunked=is_chunked(request.headers),
            preload_content=False,
            decode_content=False,
        )
        with answer:
            if answer.status == 101 and not values(request.headers, "Upgrade"):
                raise ValueError("the server switched protocols (101), which was not asked for")
            return Response(answer.status, tuple(as_text(answer.headers.items())), _body(answer))


def _manager(proxy: str | None) -> urllib3.PoolManager:
    if not proxy:
        return urllib3.PoolManager()
    try:
        address, credentials = split_credentials(proxy)
    except ValueError as error:
        raise ValueError(f"the proxy {masked(proxy)}: {error}") from None
    headers = {"Proxy-Authorization": credentials} if credentials else None
    return urllib3.ProxyManager(address, proxy_headers=headers)


def _on_the_wire(value: str) -> str:
    return value.encode(errors="surrogateescape").decode("latin-1")


def _body(answer: urllib3.BaseHTTPResponse) -> bytes:
    body = bytearray()
    while piece := answer.read1(1 << 20, decode_content=False):
        body += piece
        if len(body) > MAX_RESPONSE:
            raise ValueError(f"the body is over {MAX_RESPONSE >> 20} MiB")
    return bytes(body)


def _proxy(scheme: str, host: str, environment: Mapping[str, str]) -> str | None:
    settings = {
        name.lower()[:-6]: value
        for name, value in sorted(environment.items())
        if name.lower().endswith("_proxy")
    }
    if re.fullmatch(LOOPBACK, host) or not (proxy := settings.get(scheme)):
        return None
    from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

    return None if proxy_bypass_environment(host, settings) else absolute(proxy, None)

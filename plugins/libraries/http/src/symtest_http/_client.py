import re
import time
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from symtest import Cancelled, Context, Failed, SymtestError

METHODS = ("get", "post", "put", "patch", "delete")
SILENCE_SECONDS = 5
MAX_REDIRECTS = 10
MAX_BODY = 256 * 2**20
_LOOPBACK = r"(.+\.)?localhost|127(\.\d+){3}|::1|0\.0\.0\.0"
_PRIVATE_HEADERS = ("authorization", "cookie", "host")


class Request(NamedTuple):
    method: str
    url: str
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes | None = None


class Response(NamedTuple):
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes

    def values(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key.lower() == name.lower()]


def absolute(url: str, base: str | None) -> str:
    if re.match(r"https?://", url, re.IGNORECASE):
        return url
    if re.match(r"([\w.-]+|\[[0-9a-fA-F:]+\]):\d+([/?]|$)", url):
        return f"http://{url}"
    if not base:
        raise SymtestError(f"{url} names no server, and there is no default address")
    return f"{absolute(base, None).rstrip('/')}/{url.lstrip('/')}"


def send(
    request: Request, context: Context, timeout: float | None, *, follow: bool = True
) -> Response:
    """Any status is an answer. Raises Failed if none comes."""
    deadline = time.monotonic() + (timeout or float("inf"))
    for _ in range(MAX_REDIRECTS + 1):
        response = _exchange(request, context, deadline)
        places = response.values("location")
        if not (follow and places and response.status in (301, 302, 303, 307, 308)):
            return response
        url = urljoin(request.url, places[0])
        dropped = () if urlsplit(url).netloc == urlsplit(request.url).netloc else _PRIVATE_HEADERS
        if response.status < 307:
            request = request._replace(method="GET", body=None)
            dropped += ("content-type", "content-length")  # type: ignore[assignment]
        request = request._replace(
            url=url,
            headers=tuple(pair for pair in request.headers if pair[0].lower() not in dropped),
        )
    raise Failed(f"more than {MAX_REDIRECTS} redirects, the last to {request.url}")


def _exchange(request: Request, context: Context, deadline: float) -> Response:
    import urllib3

    headers = urllib3.HTTPHeaderDict(
        [(name, _on_the_wire(value)) for name, value in request.headers]
    )
    for name in ("User-Agent", "Accept-Encoding"):
        headers.setdefault(name, urllib3.util.SKIP_HEADER)
    try:
        url = urlsplit(request.url)
        proxy = _proxy(url.scheme, url.hostname or "", context.environment)
        with urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager() as pools:
            # The pool, unlike its manager, leaves `..` in a path alone.
            target = re.sub(r"^[^/]*//[^/?]*/?", "/", request.url.partition("#")[0])
            answer = pools.connection_from_url(request.url).urlopen(
                request.method.upper(),
                request.url if proxy and url.scheme == "http" else target,
                request.body,
                headers,
                retries=False,
                redirect=False,
                assert_same_host=False,
                timeout=SILENCE_SECONDS,
                preload_content=False,
                decode_content=False,
            )
            with answer:
                received = tuple(
                    (name, value.encode("latin-1").decode(errors="surrogateescape"))
                    for name, value in answer.headers.items()
                )
                return Response(answer.status, received, _body(answer, context, deadline))
    except urllib3.exceptions.ReadTimeoutError:
        cause = f"no answer in {SILENCE_SECONDS} s"
    except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
        cause = str(error.__cause__ or error)
    raise Failed(f"{request.method.upper()} {request.url}: {cause}", kind="http")


def _on_the_wire(value: str) -> str:
    return value.encode(errors="surrogateescape").decode("latin-1")


def _body(answer: Any, context: Context, deadline: float) -> bytes:
    body = bytearray()
    while piece := answer.read1(1 << 20, decode_content=False):
        body += piece
        if context.session.cancelled.is_set():
            raise Cancelled
        if len(body) > MAX_BODY or time.monotonic() > deadline:
            raise ValueError(f"the body is over {MAX_BODY >> 20} MiB, or did not end in time")
    return bytes(body)


def _proxy(scheme: str, host: str, environment: Mapping[str, str]) -> str | None:
    settings = {
        name.lower()[:-6]: value
        for name, value in sorted(environment.items())
        if name.lower().endswith("_proxy")
    }
    if re.fullmatch(_LOOPBACK, host) or not (proxy := settings.get(scheme)):
        return None
    from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

    return None if proxy_bypass_environment(host, settings) else absolute(proxy, None)

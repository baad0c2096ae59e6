"""Sending a request: its credentials, its cookies, its redirects and its deadline."""

import math
import time
from urllib.parse import urljoin, urlsplit

from symtest import Context, Failed, Status

from ._headers import framing_fault, values
from ._messages import Request, Response
from ._urls import masked, split_credentials
from ._visit import Visit

METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
SILENCE_SECONDS = 5
MAX_REDIRECTS = 10
_REDIRECTS = (301, 302, 303, 307, 308)
_PRIVATE_HEADERS = ("authorization", "cookie", "host")
_BODY_HEADERS = ("content-type", "content-length", "content-encoding", "transfer-encoding")


def send(
    request: Request,
    context: Context,
    timeout: float | None,
    *,
    follow: bool = True,
    patient: bool = True,
) -> Response:
    """Any status is an answer. Raises Failed if no whole one comes.

    The timeout covers every redirect. With none, or unless `patient`, 5 s of silence fails.
    """
    from ._transport import exchange
    from ._waiting import OutOfTime

    deadline = time.monotonic() + (timeout or math.inf)
    silence = None if timeout and patient else SILENCE_SECONDS
    if fault := framing_fault(request.headers, len(request.body or b"")):
        context.warn(fault)
    visit = Visit.of(context)
    visit.response, jar = None, visit.jar(context)
    try:
        for _ in range(MAX_REDIRECTS + 1):
            request = _with_credentials(request, context)
            response = exchange(
                jar.added_to(request) if jar else request, context, deadline, silence
            )
            if jar:
                request = jar.keep(response, request)
            if not (follow and response.status in _REDIRECTS and response.values("location")):
                visit.response = response
                return response
            request = _redirected(request, response)
    except OutOfTime:
        message = f"{_named(request)}: timed out after {timeout:g} s"
        raise Failed(message, kind="timeout", status=Status.TIMEOUT) from None
    except ValueError as error:
        raise Failed(f"{_named(request)}: {error}", kind="http") from None
    raise Failed(f"more than {MAX_REDIRECTS} redirects, the last to {masked(request.url)}")


def location(response: Response) -> str:
    """Raises Failed unless the response names exactly one."""
    places = list(dict.fromkeys(response.values("location")))
    if len(places) != 1:
        amount = f"{len(places)} different Location headers" if places else "no Location header"
        raise Failed(f"the response, a {response.status}, has {amount}")
    return places[0]


def _named(request: Request) -> str:
    return f"{request.method.upper()} {masked(request.url)}"


def _with_credentials(request: Request, context: Context) -> Request:
    """Moves `user:password@` from the URL to a header."""
    url, credentials = split_credentials(request.url)
    given = values(request.headers, "Authorization")
    if credentials and not given:
        return request._replace(url=url, headers=(*request.headers, ("Authorization", credentials)))
    if credentials and credentials not in given:
        context.warn(
            f"the Authorization header is sent, and not the credentials in {masked(request.url)};"
            " remove one of them"
        )
    return request._replace(url=url)


def _redirected(request: Request, response: Response) -> Request:
    url = urljoin(request.url, location(response))
    old, new = urlsplit(request.url), urlsplit(url)
    dropped: list[str] = []
    is_same_server = new.netloc.rpartition("@")[2].lower() == old.netloc.lower()
    if not is_same_server or (old.scheme, new.scheme) == ("https", "http"):
        dropped += _PRIVATE_HEADERS
    if new.username:
        dropped.append("authorization")  # The new URL brings its own.
    if response.status < 307 and request.method.upper() != "HEAD":
        request = request._replace(method="GET", body=None)
        dropped += _BODY_HEADERS
    headers = tuple(pair for pair in request.headers if pair[0].lower() not in dropped)
    return request._replace(url=url, headers=headers)

"""Asking a server that may still be starting for a status. It needs no proxy, and no urllib3."""

import contextlib
import time
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from symtest import Context

from ._headers import PROBE_AGENT
from ._urls import masked, request_target, split_credentials
from ._waiting import OutOfTime, Watch
from .wire import FinalResponse


def trouble(url: str, status: int, timeout: float, context: Context) -> str | None:
    """Why a GET of the URL does not give that status in time, or None if it does."""
    try:
        answered = _status(url, timeout, context)
    except OutOfTime:
        return f"{masked(url)}: timed out"
    except (OSError, HTTPException, ValueError) as error:
        return f"{masked(url)}: {error}"
    return None if answered == status else f"{masked(url)} answers {answered}"


def _status(url: str, timeout: float, context: Context) -> int:
    url, credentials = split_credentials(url)
    headers = {"User-Agent": PROBE_AGENT}
    if credentials:
        headers["Authorization"] = credentials
    parts = urlsplit(url)
    # Made before the clock starts, since loading certificates can outlast a short timeout.
    connection = (HTTPSConnection if parts.scheme == "https" else HTTPConnection)(parts.netloc)
    watch = Watch[int](time.monotonic() + timeout)
    connection.timeout, connection.response_class = watch.socket_timeout, FinalResponse

    def ask() -> int:
        with contextlib.closing(connection):
            connection.connect()
            watch.connected(connection.sock.fileno())
            connection.request("GET", request_target(url), headers=headers)
            with connection.getresponse() as response:
                return response.status

    return watch.run(ask, context)

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from symtest import Context, Failed, Status, SymtestError
from symtest_documents import duration
from symtest_processes import Process

_LONGEST_LINE = 1 << 16


def background(context: Context) -> list[Process]:
    """The test's processes that the `ready` action watches. A format adds those that it starts."""
    return context.state(__name__, list)


@dataclass(frozen=True, kw_only=True)
class Ready:
    """Signs that a process is ready. All that are given must show."""

    http: str | None = None
    """A path on the port, or a whole URL."""
    status: int = 200
    port: bool = False
    log: str | None = None
    timeout: str = "40s"

    def __post_init__(self) -> None:
        duration(self.timeout)
        try:
            re.compile(self.log or "")
        except re.error as error:
            raise SymtestError(f"invalid regex: {error}") from None

    def wait(self, what: str, port: int, processes: Sequence[Process], context: Context) -> None:
        """Raises Failed when time is up, or as soon as no process is left to become ready."""
        begun = time.monotonic()
        deadline = begun + duration(self.timeout)
        signs: list[Callable[[], str | None]] = []
        if self.log is not None:
            signs.append(
                _LogSearch(self.log, [path for each in processes for path in each.streams])
            )
        if self.port:
            signs.append(lambda: _connection_trouble(port))
        if self.http is not None:
            signs.append(lambda: self._http_trouble(port, deadline))
        while True:
            # Asked first, so that a process's last words are still searched.
            dead = processes[-1:] and processes[-1].wait(0) and processes[-1].exit_code
            ended = dead or (self.log is not None and all(each.wait(0) for each in processes))
            if not (trouble := next(filter(None, (sign() for sign in signs)), None)):
                return
            if ended:
                code = f" with code {processes[-1].exit_code}" if processes else ""
                raise Failed(f"{what} exited{code} before it was ready")
            if (now := time.monotonic()) >= deadline:
                raise Failed(
                    f"{what} was not ready in {self.timeout}: {trouble}", status=Status.TIMEOUT
                )
            context.session.sleep(min(0.002 + (now - begun) / 20, 0.1))

    def _http_trouble(self, port: int, deadline: float) -> str | None:
        from http.client import HTTPConnection, HTTPException, HTTPSConnection
        from urllib.parse import urlsplit

        given = self.http or ""
        url = urlsplit(given if "://" in given else f"http://127.0.0.1:{port}/{given.lstrip('/')}")
        kind = HTTPSConnection if url.scheme == "https" else HTTPConnection
        patience = min(max(deadline - time.monotonic(), 0.1), 5)
        try:
            with contextlib.closing(kind(url.netloc, timeout=patience)) as connection:
                connection.request("GET", f"{url.path or '/'}?{url.query}".removesuffix("?"))
                status = connection.getresponse().status
        except (OSError, HTTPException) as error:
            return f"{url.geturl()}: {error}"
        return None if status == self.status else f"{url.geturl()} answers {status}"


def _connection_trouble(port: int) -> str | None:
    import socket

    for host in ("127.0.0.1", "::1"):
        with contextlib.suppress(OSError), socket.create_connection((host, port), 1):
            return None
    return f"nothing listens on port {port}"


class _LogSearch:
    """Reads each whole line once, however often it is asked."""

    def __init__(self, pattern: str, paths: Sequence[Path]) -> None:
        self._pattern = re.compile(pattern)
        self._offsets = dict.fromkeys(paths, 0)
        self._found = False

    def __call__(self) -> str | None:
        for path, offset in self._offsets.items():
            with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
                file.seek(offset)
                while not self._found and (line := file.readline(_LONGEST_LINE)):
                    self._found = bool(
                        self._pattern.search(line.decode(errors="replace").rstrip("\r\n"))
                    )
                    if line.endswith(b"\n") or len(line) == _LONGEST_LINE:
                        self._offsets[path] += len(line)
        return None if self._found else f"no line of output matches {self._pattern.pattern}"

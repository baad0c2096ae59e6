from __future__ import annotations

import socket
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from ._mock import Mock, Received

MAX_BODY = 64 * 2**20


class MockServer(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.mock = Mock(name, self.server_address[1], folder)
        self.stopping = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        # `serve_forever` would notice a stop only at its next poll.
        while not self.stopping:
            self.handle_request()

    def stop(self) -> None:
        self.stopping = True
        socket.create_connection(("127.0.0.1", self.mock.port)).close()
        self._thread.join()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that hangs up or talks nonsense sees that for itself."""


class _Handler(BaseHTTPRequestHandler):
    server: MockServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __getattr__(self, name: str) -> Callable[[], None]:
        if name.startswith("do_"):
            return self._answer
        raise AttributeError(name)

    def _answer(self) -> None:
        if (body := self._body()) is None or self.server.stopping:
            self.send_error(413 if body is None else 503)
            return
        path, _, query = self.path.partition("?")
        headers = [
            (name, value.encode("latin-1").decode(errors="surrogateescape"))
            for name, value in self.headers.items()
        ]
        stub = self.server.mock.answer(
            Received(
                self.command.upper(), path, query, headers, body.decode(errors="surrogateescape")
            )
        )
        reply = stub.body.encode(errors="surrogateescape")
        self.send_response_only(stub.code)
        for name, value in {"Content-Length": str(len(reply)), **stub.headers}.items():
            self.send_header(name, value.encode().decode("latin-1"))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else reply)

    def _body(self) -> bytes | None:
        """None if it is too large."""
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            size = int(self.headers.get("Content-Length", 0))
            return self.rfile.read(size) if 0 <= size <= MAX_BODY else None
        body = bytearray()
        while size := int(self.rfile.readline(100).partition(b";")[0], 16):
            if not 0 < size <= MAX_BODY - len(body):
                return None
            body += self.rfile.read(size + 2)[:-2]
        while self.rfile.readline(1000).strip():
            pass  # Trailers.
        return bytes(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass

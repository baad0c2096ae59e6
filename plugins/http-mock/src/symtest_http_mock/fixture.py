from __future__ import annotations

from dataclasses import dataclass

from symtest import Context, Fixture

from ._mock import Mock, Stub


@dataclass(frozen=True, kw_only=True)
class HttpMock(Fixture):
    offers = ("port", "url")

    stubs: tuple[Stub, ...] = ()

    def start(self, name: str, context: Context) -> Mock:
        from ._server import MockServer

        server = MockServer(name, context.new_folder())
        context.defer(server.stop)
        for stub in self.stubs:
            server.mock.stub(stub)
        return server.mock

"""A Redis server for tests, and an action that sends it commands."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import redis

from symtest import Action, Call, Context, Failed, Fixture, Resource, Session, SymtestError, excerpt
from symtest_processes import Launch, start


@dataclass(frozen=True)
class Server(Resource):
    """Plain data, so that worker processes can share one server."""

    socket: Path
    log: Path

    def variables(self) -> Mapping[str, str]:
        return {"socket": str(self.socket)}

    def explain(self, context: Context) -> None:
        context.attach("Redis log", excerpt(self.log).encode())

    def ask(self, *words: str) -> Any:
        with redis.Redis(
            unix_socket_path=str(self.socket), socket_timeout=30, protocol=2
        ) as client:
            client.response_callbacks.clear()
            return client.execute_command(*words)


@dataclass(frozen=True, kw_only=True)
class Redis(Fixture):
    requires_api = 1
    offers = ("socket",)

    program: str = "redis-server"
    timeout: float = 20

    def start(self, name: str, context: Context) -> Server:
        folder = context.new_folder()
        server = Server(folder / "socket", folder / "log")
        argv = [self.program, "--port", "0", "--unixsocket", str(server.socket), "--save", ""]
        # symtest ends the process with the fixture's scope, even if the runner is killed.
        process = start(context, Launch(argv, folder, one_stream=True), server.log)
        deadline = time.monotonic() + self.timeout
        while not server.socket.exists():
            if process.wait(0.01) or time.monotonic() > deadline:
                raise Failed(f"Redis did not start:\n{excerpt(server.log)}")
        return server


class RedisCommand(Action):
    """Prints the reply, one item on each line. An error reply has exit code 1."""

    requires_api = 1

    def validate(self, call: Call, session: Session) -> None:
        if len(call.args) < 2:
            raise SymtestError("usage: redis FIXTURE COMMAND [ARGS]")

    def run(self, context: Context, call: Call) -> None:
        name, *words = call.args
        try:
            reply = context.resource(name, Server).ask(*words)
        except redis.ResponseError as error:
            context.emit(call.text, b"", f"{error}\n".encode(), exit_code=1)
        except redis.RedisError as error:
            raise Failed(f"cannot reach {name}: {error}") from None
        else:
            context.emit(call.text, _lines(reply))


def _lines(reply: Any) -> bytes:
    if isinstance(reply, list):
        return b"".join(map(_lines, reply))
    return (
        reply if isinstance(reply, bytes) else b"" if reply is None else str(reply).encode()
    ) + b"\n"

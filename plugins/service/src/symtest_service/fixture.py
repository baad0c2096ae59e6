"""The `service` fixture: a real process on a leased loopback port."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from symtest import Context, Failed, Fixture, Resource, SymtestError, excerpt
from symtest_processes import Launch, Process, start

from ._ports import LOOPBACK, lease_port
from ._readiness import Ready

_RECENT_BYTES = 20_000


@dataclass(frozen=True)
class Running(Resource):
    name: str
    port: int
    log: Path

    def variables(self) -> Mapping[str, str]:
        return {
            "port": str(self.port),
            "url": f"http://{LOOPBACK}:{self.port}",
            "log": str(self.log),
        }

    def explain(self, context: Context) -> None:
        with open(self.log, "rb") as file:
            file.seek(max(self.log.stat().st_size - _RECENT_BYTES, 0))
            context.attach(f"log of {self.name}", file.read(_RECENT_BYTES))


@dataclass(frozen=True, kw_only=True)
class Service(Fixture):
    offers = ("port", "url", "log")
    placeholders = ("port", "settings")

    command: tuple[str, ...]
    ready: Ready = field(default_factory=Ready)
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: str = "."

    def __post_init__(self) -> None:
        if not self.command:
            raise SymtestError("option 'command' is empty")

    def start(self, name: str, context: Context) -> Running:
        running = Running(name, lease_port(context), context.new_path())
        running.log.touch()
        settings = context.new_path(".json")
        settings.write_text(
            json.dumps(context.case.details.get("settings", {}).get(name, {})), "utf-8"
        )
        own = {"port": str(running.port), "settings": str(settings)}

        def filled(text: str) -> str:
            return re.sub(r"\$\{(port|settings)\}", lambda match: own[match[1]], text)

        environment = context.session.environment | context.environment
        environment |= {key: filled(value) for key, value in self.env.items()}
        launch = Launch(
            [*map(filled, self.command)],
            context.folder / self.cwd,
            environment,
            stdin=None,
            one_stream=True,
        )
        process = start(context, launch, running.log)
        signs: dict[str, Any] = {
            key: filled(text) for key in ("http", "log") if (text := getattr(self.ready, key))
        }
        try:
            replace(self.ready, **signs).wait(f"service {name!r}", running.port, [process], context)
        except Failed as failed:
            raise Failed(_with_log(str(failed), running), status=failed.failure.status) from None
        context.defer(lambda: _check_alive(process, running))
        return running


def _check_alive(process: Process, running: Running) -> None:
    if process.exit_code:
        raise Failed(
            _with_log(f"service {running.name!r} exited with code {process.exit_code}", running)
        )


def _with_log(message: str, running: Running) -> str:
    return "\n| ".join([message, *excerpt(running.log).splitlines()[-20:]])

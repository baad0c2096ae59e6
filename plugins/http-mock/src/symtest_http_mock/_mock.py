from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from symtest import Context, Resource, SymtestError
from symtest_documents import locked

_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class Stub:
    method: str = "GET"
    path: str
    code: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    body: str = ""

    def __post_init__(self) -> None:
        if not 200 <= self.code <= 599:
            raise SymtestError(f"a reply's code is from 200 to 599, not {self.code}")
        if {"\r", "\n"} & set("".join([*self.headers, *self.headers.values()])):
            raise SymtestError("a header cannot hold a line break")


class Received(NamedTuple):
    method: str
    path: str
    query: str
    headers: list[tuple[str, str]]
    body: str


@dataclass(frozen=True)
class Mock(Resource):
    """Its state is in files, so that tests in other processes can share it."""

    name: str
    port: int
    folder: Path

    def variables(self) -> Mapping[str, str]:
        return {"port": str(self.port), "url": f"http://127.0.0.1:{self.port}"}

    def explain(self, context: Context) -> None:
        lines = [
            f"{each.method} {each.path}{each.query and '?'}{each.query} {each.body[:200]}"
            for each in self.received()[-_SHOWN:]
        ]
        context.attach(
            f"requests to {self.name}", ("\n".join(lines) or "none").encode(errors="replace")
        )

    def stub(self, stub: Stub) -> None:
        self._append("stubs", asdict(stub) | {"method": stub.method.upper()})

    def reset(self) -> None:
        with locked(self.folder):
            for name in ("stubs", "requests"):
                (self.folder / name).unlink(missing_ok=True)

    def received(self) -> list[Received]:
        return [Received(*fields) for fields in self._read("requests")]

    def answer(self, request: Received) -> Stub:
        self._append("requests", request)
        stubs = (
            Stub(**each)
            for each in reversed(self._read("stubs"))
            if (each["method"], each["path"]) == request[:2]
        )
        return next(stubs, Stub(path=request.path, code=404))

    def _append(self, name: str, value: object) -> None:
        with locked(self.folder), open(self.folder / name, "a", encoding="ascii") as file:
            file.write(json.dumps(value) + "\n")

    def _read(self, name: str) -> list[Any]:
        with locked(self.folder), open(self.folder / name, "a+", encoding="ascii") as file:
            file.seek(0)
            return list(map(json.loads, file))

"""The `packet-socket` fixture: ports on Unix sockets or on the host's interfaces."""

from __future__ import annotations

import contextlib
import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from symtest import Context, Fixture, Resource, SymtestError
from symtest_documents import cache_folder, duration, locked
from symtest_system import need_linux

from ._links import Link, connect_unix, framed_link, interface_link
from ._neighbors import check_neighbors
from ._port import Port
from ._ports import Ports


@dataclass(frozen=True, kw_only=True)
class PacketSocket(Fixture):
    offers = ()

    path: tuple[str, ...] = ()
    """Sockets that the device under test listens on, one for each port."""
    interface: tuple[str, ...] = ()
    timeout: str = "10s"
    """How long a socket may take to appear."""
    neighbors: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if bool(self.path) == bool(self.interface):
            raise SymtestError("give either 'path' or 'interface'")
        duration(self.timeout)
        check_neighbors(self.neighbors, len(self.path or self.interface))

    def start(self, name: str, context: Context) -> Resource:
        need_linux("a packet socket")
        return _Wires(name, self)


@dataclass
class _Wires(Resource):
    """Each test connects for itself, in any scope, so it hears no other test's frames."""

    name: str
    settings: PacketSocket

    def enter(self, context: Context) -> None:
        context.state(__name__, lambda: _take_turn(context))
        context.resources[self.name] = connected = Ports()
        connected.name, connected.ports = self.name, []
        for index, address in enumerate(self.settings.path or self.settings.interface):
            neighbors = self.settings.neighbors.get(index, ())
            port = Port(
                f"{self.name}:{index}", None, context.session.cancelled, neighbors=neighbors
            )
            port.attach(
                self._connect(context.folder / address, context)
                if self.settings.path
                else interface_link(address)
            )
            context.defer(port.close)
            connected.ports.append(port)
        connected.enter(context)

    def _connect(self, path: Path, context: Context) -> Link:
        deadline = time.monotonic() + duration(self.settings.timeout)
        while True:
            try:
                return framed_link(connect_unix(path))
            except OSError as error:
                if time.monotonic() >= deadline:
                    raise SymtestError(f"cannot connect to {path}: {error.strerror}") from None
            context.session.sleep(0.01)


def _take_turn(context: Context) -> None:
    """Lock all of the test's wires, in one order so that two tests cannot deadlock."""
    addresses = set()
    for spec in context.case.fixtures:
        for key in ("path", "interface") if spec.type == "packet-socket" else ():
            given = spec.config.get(key, [])
            for address in map(str, given if isinstance(given, list) else [given]):
                addresses.add(str(context.folder / address) if key == "path" else address)
    locks = contextlib.ExitStack()
    context.defer(locks.close)
    own = f"{context.folder}/" if context.case.folder is None else None
    for address in sorted(addresses):
        if not (own and address.startswith(own)):
            name = hashlib.sha256(address.encode()).hexdigest()[:16]
            locks.enter_context(locked(cache_folder() / "ports" / name))

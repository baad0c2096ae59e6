"""The `qemu` fixture: a clean, booted machine for each test."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from symtest import Context, Failed, Fixture, Resource, Session, SymtestError

from ._debugging import keep
from ._machine import Machine
from ._pool import Pool
from ._settings import Settings
from ._template import StartFailed


@dataclass(frozen=True, kw_only=True)
class Qemu(Settings, Fixture):
    offers = ("ssh_port",)

    def start(self, name: str, context: Context) -> Resource:
        roots = (spec.root for spec in context.case.fixtures if spec.name == name)
        return _Booking(name, self.resolved(Path(next(roots, "") or context.folder)))


@dataclass
class _Booking(Resource):
    """Gives each test a machine of its own, whatever the fixture's scope."""

    name: str
    settings: Settings

    def enter(self, context: Context) -> None:
        first = not any(isinstance(each, Machine) for each in context.resources.values())
        try:
            pool = self._pool(context.session)
            machine = pool.acquire(may_wait=first)
        except StartFailed as failed:
            context.attachments += failed.logs
            raise
        context.resources[self.name] = machine
        context.variables[f"{self.name}.ssh_port"] = str(machine.ssh_port)
        context.defer(lambda: self._leave(machine, pool, context))

    def _pool(self, session: Session) -> Pool:
        def make() -> Pool | Exception:
            try:
                return Pool(self.name, self.settings, session)
            except (Failed, SymtestError) as error:
                return error  # Later tests hear of it without another boot.

        if isinstance(pool := session.shared((Pool, self.name, repr(self.settings)), make), Pool):
            return pool
        raise pool

    def _leave(self, machine: Machine, pool: Pool, context: Context) -> None:
        session = context.session
        kept = False
        try:
            if machine._explained:
                kept = self.settings.keep_alive or session.option("keep_vm", False)
            elif not session.cancelled.is_set():
                machine._check_alive()
        except Failed:
            machine.explain(context)
            raise
        finally:
            keep(machine, session) if kept else machine._close()
            pool.release(machine)

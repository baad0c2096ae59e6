"""A test's own virtual machine."""

from __future__ import annotations

from pathlib import Path

from symtest import Attachment, Context, Failed, Session, SymtestError, remove, unknown
from symtest_ports import Port, Ports
from symtest_service import lease_port

from ._emulator import Emulator
from ._settings import Settings
from ._shell import Completed, quoted

BOOTED = "booted"


class Machine(Ports):
    """Its methods raise `symtest.Failed` if the guest has stopped or no longer answers."""

    def __init__(self, name: str, settings: Settings, template: Path, session: Session) -> None:
        self.name = name
        self.ports = [
            Port(f"{name}:{index}", settings.mac(index), session.cancelled)
            for index in range(settings.ports)
        ]
        self._settings = settings
        self._context = Context(session)
        self.ssh_port = lease_port(self._context) if settings.ssh else 0
        """On 127.0.0.1; 0 unless `ssh` is set."""
        self._snapshots = {BOOTED: template}
        self._explained = False
        self._emulator = Emulator(name, settings, session, self.ssh_port)

    def execute(self, *argv: str, timeout: float | None = None) -> Completed:
        """Run a program with exactly these arguments."""
        if not argv:
            raise SymtestError("there is no command to run")
        return self.shell(quoted(argv), timeout=timeout)

    def shell(self, script: str, *, timeout: float | None = None) -> Completed:
        return self._emulator.run(script, timeout)

    def save(self, name: str) -> None:
        """Remember the memory and the disk, until the test ends. Shares are not part of it."""
        if name == BOOTED:
            raise SymtestError(f"{BOOTED!r} is the state that every test starts from")
        self._emulator.save(folder := self._context.new_folder())
        self._emulator.resume_after_saving()
        # Later snapshots of a disk are changes to the one that they were restored from.
        if name in self._snapshots and not self._settings.image:
            remove(self._snapshots[name])
        self._snapshots[name] = folder

    def restore(self, name: str = BOOTED) -> None:
        """Go back to a snapshot, also after a panic. Unread frames are dropped."""
        if name not in self._snapshots:
            raise SymtestError(unknown("snapshot", name, self._snapshots))
        self._emulator.close()
        self._emulator = Emulator(self.name, self._settings, self._context.session, self.ssh_port)
        self._emulator.load(self._snapshots[name], self.ports)
        self._emulator.set_clock()

    def logs(self) -> list[Attachment]:
        return self._emulator.logs()

    def explain(self, context: Context) -> None:
        self._explained = True
        context.attachments += self.logs()
        super().explain(context)

    def _start(self, *, spare: bool) -> None:
        self._emulator.load(self._snapshots[BOOTED], self.ports)
        if spare:
            self._emulator.run("true")  # Under TCG the first command is slow.
            self._emulator.ask("stop")
        else:
            self._wake()

    def _wake(self) -> None:
        self._emulator.ask("cont")
        self._emulator.set_clock()
        for port in self.ports:
            port.clear()
            port.history.clear()

    def _check_alive(self) -> None:
        if (status := self._emulator.ask("query-status")["status"]) != "running":
            raise Failed(f"{self.name} stopped: QEMU says {status!r}")

    def _close(self) -> None:
        self._emulator.close()
        self._context.close()

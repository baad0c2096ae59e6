"""One QEMU process.

Templates and snapshots are the same thing: a folder with the machine's state and its disk's
changes. Restoring one starts a new process, so no byte or frame of the old one can linger.
"""

from __future__ import annotations

import contextlib
import json
import re
import shutil
import socket
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from symtest import Attachment, Context, Failed, Session, Status, SymtestError, excerpt
from symtest_documents import duration
from symtest_ports import Port, connect_unix, framed_link
from symtest_processes import Launch, Process, run, start

from ._settings import Settings, find_qemu
from ._shell import Completed, Shell
from ._stream import Stream

STATE, DISK = "state", "disk.qcow2"
_MONITOR_SECONDS = 120
_MOUNT = (
    "mkdir -p /mnt/{0} && mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000 {0} /mnt/{0}"
)


class Emulator:
    def __init__(self, name: str, settings: Settings, session: Session, ssh_port: int) -> None:
        self.name = name
        self.settings = settings
        self.context = Context(session)
        self.folder = self.context.new_folder()
        self._ssh_port = ssh_port
        self._process: Process | None = None

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.exit_code is None

    def boot(self, ports: Sequence[Port]) -> None:
        limit = self.settings.boot_timeout
        deadline = time.monotonic() + duration(limit)
        with self._watched(f"gave no shell on its {self.settings.channel} within {limit}"):
            self._launch(self.settings.image, ports)
            self.ask("cont")
            self._shell.open(self.settings.user, self.settings.password, deadline)
        self._mount()

    def load(self, snapshot: Path, ports: Sequence[Port]) -> None:
        (self.folder / STATE).symlink_to(snapshot / STATE)
        with self._watched("did not load its saved state in time"):
            disk = self.settings.image and str(snapshot / DISK)
            self._launch(disk, ports, "-incoming", f"exec:cat {STATE}")
            self._poll("query-status", "inmigrate")
            self.ask("cont")
        self._mount()

    def save(self, snapshot: Path) -> None:
        """Leaves the machine paused."""
        self.run("true")  # Text that is still on its way to the guest would be lost.
        for tag in self.settings.shares:
            if self.run(f"umount /mnt/{tag}").exit_code != 0:
                self._mount(before=tag)
                raise Failed(
                    f"{self.name} cannot be saved while a process uses /mnt/{tag};"
                    " copy what it needs out of the share first"
                )
        with self._watched("was not saved in time"):
            self.ask("stop")
            self.ask("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
            self.ask("migrate", uri="exec:cat >saved && touch whole")
            outcome = self._poll("query-migrate", "setup", "active", "device")
        if outcome["status"] != "completed" or not self._appears("whole"):
            raise SymtestError(
                f"{self.name} was not saved: {outcome.get('error-desc', 'no room?')}"
            )
        (self.folder / "whole").unlink()
        shutil.move(self.folder / "saved", snapshot / STATE)
        if self.settings.image:
            shutil.copyfile(self.folder / DISK, snapshot / DISK)

    def resume_after_saving(self) -> None:
        self.ask("cont")
        self._mount()

    def run(self, script: str, seconds: float | None = None) -> Completed:
        with self._watched("no longer answers"):
            return self._shell.run(script, seconds or duration(self.settings.timeout))

    def set_clock(self) -> None:
        with self._watched("no longer answers"):
            self._shell.set_clock()

    def must_run(self, what: str, script: str, seconds: float | None = None) -> None:
        if (done := self.run(script, seconds)).exit_code != 0:
            raise Failed(f"{self.name}: {what} {_outcome(script, done)}", status=Status.ERROR)

    def await_ready(self) -> None:
        deadline = time.monotonic() + duration(self.settings.boot_timeout)
        while self.settings.ready and (done := self.run(self.settings.ready)).exit_code != 0:
            if time.monotonic() >= deadline:
                late = f"{self.name} was not ready within {self.settings.boot_timeout}"
                raise Failed(
                    f"{late}: {_outcome(self.settings.ready, done)}", status=Status.TIMEOUT
                )
            self.context.session.sleep(0.05)

    def ask(self, command: str, **arguments: object) -> Any:
        """Use QEMU's monitor."""
        with self._watched(f"did not answer {command!r} on its monitor"):
            self._monitor.send(json.dumps({"execute": command, "arguments": arguments}) + "\n")
            deadline, reply = time.monotonic() + _MONITOR_SECONDS, dict[str, Any]()
            while "return" not in reply:
                reply = json.loads(self._monitor.until(b"\n", deadline))
                if "error" in reply:
                    raise SymtestError(f"QEMU refused {command!r}: {reply['error']['desc']}")
            return reply["return"]

    def free_console(self) -> Path:
        """Stop using the console, and say where a person can connect to it."""
        self._shell.leave()
        self._channel.close()
        return self.folder / "console"

    def logs(self) -> list[Attachment]:
        files = {
            "console of": self.folder / "console.log",
            "QEMU's log of": self.folder / "qemu.log",
        }
        return [
            Attachment(f"{label} {self.name}", excerpt(path).encode())
            for label, path in files.items()
            if path.exists() and path.stat().st_size
        ]

    def stopped(self) -> Failed:
        """The failure to raise once QEMU has gone. A kernel panic shows only on the console."""
        code = None
        if self._process and self._process.wait(2, stopping=True):
            code = self._process.exit_code
        text = "".join(attachment.data.decode() for attachment in self.logs())
        causes = re.findall(r"Kernel panic.*|^qemu[\w-]*: (?!warning).*", text, re.MULTILINE)
        ending = f"QEMU exited with code {code}" if code else "the guest shut down"
        return Failed(
            f"{self.name} stopped: {causes[0].strip() if causes else ending}", status=Status.ERROR
        )

    def close(self) -> None:
        if self._process:
            self._process.end(grace=0)
        self.context.close()

    def _launch(self, disk: str | None, ports: Sequence[Port], *more: str) -> None:
        if disk:
            kind = qemu_img(self.context, "info", "--output=json", "-U", disk)
            base = ("-b", disk, "-F", json.loads(kind)["format"])
            qemu_img(self.context, "create", "-f", "qcow2", *base, str(self.folder / DISK))
        argv = [*self.settings.command_line(self._ssh_port), *more]
        launch = Launch(argv, self.folder, one_stream=True)
        self._process = start(self.context, launch, self.folder / "qemu.log")
        self._monitor = self._stream("monitor")
        self.ask("qmp_capabilities")
        self._channel = self._stream(self.settings.channel)
        self._shell = Shell(self._channel, console=self.settings.channel == "console")
        for index, port in enumerate(ports):
            port.attach(framed_link(self._connect(f"port{index}")))
            self.context.defer(port.close)

    def _stream(self, name: str) -> Stream:
        stream = Stream(self._connect(name), self.context.session.cancelled)
        self.context.defer(stream.close)
        return stream

    def _connect(self, name: str) -> socket.socket:
        deadline = time.monotonic() + _MONITOR_SECONDS
        while self.alive:
            with contextlib.suppress(FileNotFoundError, ConnectionRefusedError):
                return connect_unix(self.folder / name)
            self._pause(deadline)
        raise EOFError

    def _poll(self, query: str, *unfinished: str) -> Any:
        deadline = time.monotonic() + max(_MONITOR_SECONDS, duration(self.settings.boot_timeout))
        while (answer := self.ask(query))["status"] in unfinished:
            self._pause(deadline)
        return answer

    def _appears(self, name: str) -> bool:
        deadline = time.monotonic() + 10
        with contextlib.suppress(TimeoutError):
            while not (self.folder / name).exists():
                self._pause(deadline)
        return (self.folder / name).exists()

    def _pause(self, deadline: float) -> None:
        if time.monotonic() >= deadline:
            raise TimeoutError
        self.context.session.sleep(0.003)

    def _mount(self, before: str | None = None) -> None:
        tags = list(self.settings.shares)
        if tags := tags[: tags.index(before)] if before else tags:
            self.must_run("mounting", " && ".join(map(_MOUNT.format, tags)))

    @contextlib.contextmanager
    def _watched(self, lateness: str) -> Iterator[None]:
        try:
            yield
        except EOFError:
            raise self.stopped() from None
        except TimeoutError:
            raise Failed(f"{self.name} {lateness}", status=Status.TIMEOUT) from None


def qemu_img(context: Context, *args: str) -> str:
    output = run(context, Launch([find_qemu("qemu-img"), *args]), _MONITOR_SECONDS)
    if output.exit_code:
        raise SymtestError(excerpt(output.stderr).strip())
    return output.stdout.read_text(encoding="utf-8")


def _outcome(script: str, done: Completed) -> str:
    ending = "timed out" if done.exit_code is None else f"exited with code {done.exit_code}"
    said = (done.stdout + done.stderr).decode(errors="replace").splitlines()[-20:]
    return "\n| ".join([f"{script!r} {ending}", *said])

"""A person at a machine's console."""

from __future__ import annotations

import contextlib
import os
import select
import socket
import sys
import termios
import tty
from pathlib import Path

from symtest import Session
from symtest_documents import state_folder

from ._machine import Machine

_LEAVE = b"\x1d"


def kept_console(name: str, session: Session) -> Path:
    """A link to the console of the machine that a run keeps alive under this name."""
    return state_folder(session.workspace) / f"console-{name.replace('/', '-')}"


def keep(machine: Machine, session: Session) -> None:
    """Hold the end of the run until the user has finished with the machine."""

    def hold() -> None:
        link = kept_console(machine.name, session)
        try:
            if machine._emulator.alive and not session.cancelled.is_set():
                link.unlink(missing_ok=True)
                link.symlink_to(machine._emulator.free_console())
                ssh = f" SSH is on 127.0.0.1:{machine.ssh_port}." if machine.ssh_port else ""
                print(
                    f"{machine.name} is kept alive for `symtest vm shell {machine.name}`.{ssh}"
                    " Ctrl-C here, or poweroff there, goes on.",
                    file=sys.stderr,
                    flush=True,
                )
                with contextlib.suppress(KeyboardInterrupt):
                    while machine._emulator.alive:
                        session.sleep(0.1)
                link.unlink(missing_ok=True)
        finally:
            machine._close()

    session.defer(hold)


def interact(console: socket.socket) -> None:
    """Join the terminal to a console until Ctrl-], or until the guest stops."""
    keyboard = sys.stdin.fileno()
    with console, contextlib.ExitStack() as restore, contextlib.suppress(ConnectionError):
        if os.isatty(keyboard):
            print("Ctrl-] leaves.", file=sys.stderr)
            restore.callback(
                termios.tcsetattr, keyboard, termios.TCSADRAIN, termios.tcgetattr(keyboard)
            )
            tty.setraw(keyboard)
        console.sendall(b"\n")
        sources: list[int | socket.socket] = [keyboard, console]
        # Once piped input ends, a quiet second ends the output.
        while ready := select.select(sources, [], [], None if keyboard in sources else 1)[0]:
            if console in ready:
                if not (data := console.recv(65_536)):
                    return
                os.write(sys.stdout.fileno(), data)
            elif _LEAVE in (typed := os.read(keyboard, 4096)):
                return
            elif typed:
                console.sendall(typed)
            else:
                sources.remove(keyboard)

"""`symtest vm`."""

from __future__ import annotations

import contextlib
from argparse import ArgumentParser
from pathlib import Path

from symtest import (
    Command,
    Context,
    Failed,
    Plugins,
    Session,
    SymtestError,
    configure,
    remove,
    unknown,
)
from symtest_documents import display
from symtest_ports import connect_unix
from symtest_project import find_project

from . import _cache
from ._debugging import interact, kept_console
from ._guest import build_guest
from ._pool import Pool
from ._settings import Settings


class VmCommand(Command):
    """Build a guest, open a shell in a VM, or empty the cache of templates.

    examples:
      symtest vm build-guest guest
      symtest vm build-guest guest --kernel bzImage --modules lib/modules/6.1.0 --module vxlan
      symtest vm shell router
      symtest vm clean
    """

    usage = "symtest vm build-guest DIR [OPTIONS] | shell NAME | clean"

    def add_arguments(self, parser: ArgumentParser, plugins: Plugins) -> None:
        parser.add_argument("verb", choices=("build-guest", "shell", "clean"))
        parser.add_argument("target", nargs="?", metavar="DIR|NAME")
        parser.add_argument("-w", "--workspace", metavar="DIR", help="where symtest.yaml is")
        for flag, name, description in (
            ("--kernel", "FILE", "in place of Debian's"),
            ("--modules", "DIR", "that kernel's modules"),
            ("--busybox", "FILE", "a static one, in place of Debian's"),
        ):
            parser.add_argument(flag, type=Path, metavar=name, help=description)
        parser.add_argument(
            "--module", action="append", default=[], metavar="NAME", help="one more to load"
        )

    def run(self, session: Session) -> int:
        options = session.options
        if (options.verb == "clean") == bool(options.target):
            raise SymtestError(f"usage: {self.usage}")
        try:
            if options.verb == "clean":
                _clean()
            elif options.verb == "shell":
                _shell(options.target, session)
            else:
                with Context(session) as context:
                    parts = options.kernel, options.modules, options.busybox
                    build_guest(Path(options.target), *parts, options.module, context)
                print(f"built the guest in {options.target}")
        except Failed as failed:
            raise SymtestError(str(failed)) from None
        return 0


def _clean() -> None:
    in_use = _cache.prune(0)
    remove(_cache.home() / "digests")
    remove(_cache.home() / "accelerators" / "seen")
    print(f"emptied {display(_cache.home())}" + f", but for {in_use} in use" * bool(in_use))


def _shell(name: str, session: Session) -> None:
    project = find_project(session, session.workspace)
    with contextlib.suppress(FileNotFoundError, ConnectionRefusedError):
        return interact(connect_unix(kept_console(name, session).resolve()))
    machines = {key: spec for key, spec in project.specs.items() if spec.type == "qemu"}
    if name not in machines:
        raise SymtestError(f"{unknown('qemu fixture', name, machines)} (see symtest.yaml)")
    settings = configure(Settings, {**machines[name].config, "pool": 1}).resolved(project.root)
    machine = Pool(name, settings, session).acquire()
    return interact(connect_unix(machine._emulator.free_console()))

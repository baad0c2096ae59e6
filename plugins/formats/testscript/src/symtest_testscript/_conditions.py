"""Whether a `[CONDITION]` holds. No Go is involved, so those about it describe a current one."""

import os
import platform
import re
from collections.abc import Mapping
from functools import cache

from symtest import SymtestError, unknown

_NEWEST_GO = 27
_UNIXES = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris"
_OTHER_SYSTEMS = "js nacl plan9 wasip1 windows zos"
_ARCHITECTURES = """
    386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32
    mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm
"""
_GO_NAMES = {
    "x86_64": "amd64",
    "i386": "386",
    "i686": "386",
    "aarch64": "arm64",
    "armv6l": "arm",
    "armv7l": "arm",
    "loongarch64": "loong64",
    "sunos": "solaris",
}


@cache
def _built_in() -> dict[str, bool]:
    here = {_GO_NAMES.get(n.lower(), n.lower()) for n in (platform.system(), platform.machine())}
    names = f"{_UNIXES} {_OTHER_SYSTEMS} {_ARCHITECTURES}".split()
    return {name: name in here for name in names} | {
        "unix": not here.isdisjoint(_UNIXES.split()),
        "link": True,
        "symlink": os.name == "posix",
        "short": False,
        "net": True,
        "gc": True,
        "gccgo": False,
    }


def apart(condition: str) -> tuple[str, bool]:
    """Its name, and whether that must hold."""
    return condition.removeprefix("!").strip(), not condition.startswith("!")


def known(name: str, own: Mapping[str, bool]) -> bool | None:
    """None if only the running test can tell. Raises SymtestError for an unknown name."""
    if name in own:
        return own[name]
    if name.startswith("exec:"):
        return None
    if version := re.fullmatch(r"go([1-9][0-9]{0,5})\.([1-9][0-9]{0,5})", name):
        return (int(version[1]), int(version[2])) <= (1, _NEWEST_GO)
    if name not in _built_in():
        cure = "give it a value under testscript.conditions"
        raise SymtestError(f"{unknown('condition', name, [*own, *_built_in()])} ({cure})")
    return _built_in()[name]

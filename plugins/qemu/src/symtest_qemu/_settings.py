"""What a machine is made of, and the QEMU arguments that follow from it."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from symtest import SymtestError
from symtest_documents import display, duration

MAX_PORTS = 16
# tsc=unstable keeps the guest's clock from leaping when it is restored, and init_on_free
# keeps freed memory out of the saved state.
_KERNEL_OPTIONS = "console=ttyS0 quiet panic=-1 cryptomgr.notests tsc=unstable init_on_free=1"
_PACKAGES = {"qemu-system-x86_64": "qemu-system-x86", "qemu-img": "qemu-utils"}


@dataclass(frozen=True, kw_only=True)
class Settings:
    guest: str | None = None
    kernel: str | None = None
    initrd: str | None = None
    image: str | None = None
    append: str = ""
    memory: str = "128M"
    cpus: int = 1
    cpu: str = "qemu64"
    accel: Literal["auto", "kvm", "tcg"] = "auto"
    program: str = "qemu-system-x86_64"
    args: tuple[str, ...] = ()
    ports: int = 0
    macs: tuple[str, ...] = ()
    network: bool = False
    ssh: bool = False
    shares: Mapping[str, str] = field(default_factory=dict)
    channel: Literal["auto", "virtio", "console"] = "auto"
    user: str = "root"
    password: str = ""
    prepare: tuple[str, ...] = ()
    ready: str | None = None
    fingerprint: tuple[str, ...] = ()
    pool: int = (os.cpu_count() or 1) + 1
    boot_timeout: str = "2m"
    timeout: str = "30s"
    keep_alive: bool = False

    def __post_init__(self) -> None:
        tags = all(re.fullmatch(r"\w[\w-]{0,30}", tag, re.ASCII) for tag in self.shares)
        macs = all(re.fullmatch(r"(?i)([0-9a-f]{2}:){5}[0-9a-f]{2}", mac) for mac in self.macs)
        size = re.fullmatch(r"(?i)[1-9]\d* *([MG](i?B)?)?", self.memory)
        for holds, complaint in (
            (self.guest or self.kernel or self.image, "give 'guest', 'kernel' or 'image'"),
            (not (self.guest and self.kernel), "give 'guest' or 'kernel', not both"),
            (self.kernel or not self.initrd, "option 'initrd' needs 'kernel'"),
            (self.guest or self.kernel or not self.append, "option 'append' needs a kernel"),
            (size, "option 'memory': expected a size such as 128M or 2G"),
            (0 <= self.ports <= MAX_PORTS, f"option 'ports': expected 0 to {MAX_PORTS}"),
            (self.pool > 0, "option 'pool': expected 1 or more"),
            (self.cpus > 0, "option 'cpus': expected 1 or more"),
            (macs, "option 'macs': expected addresses such as \"52:54:00:00:00:01\", in quotes"),
            (len(self.macs) <= self.ports, "option 'macs': more addresses than ports"),
            (tags, "option 'shares': a name has up to 31 letters, digits, - and _"),
        ):
            if not holds:
                raise SymtestError(complaint)
        for key in ("boot_timeout", "timeout"):
            try:
                duration(getattr(self, key))
            except SymtestError as error:
                raise SymtestError(f"option {key!r}: {error}") from None

    def resolved(self, folder: Path) -> Self:
        """With absolute paths that exist, and no `guest` or `auto` channel left."""

        def existing(what: str, name: str) -> str:
            if not (path := Path(os.path.abspath(folder / name))).exists():
                hint = f"; make it with: symtest vm build-guest {display(path.parent)}"
                missing = f"the {what} {display(path)} does not exist"
                raise SymtestError(missing + hint * what.startswith("guest"))
            return str(path)

        kernel, initrd = (
            [existing(f"guest's {part}", f"{self.guest}/{part}") for part in ("kernel", "initrd")]
            if self.guest
            else [self.kernel, self.initrd]
        )
        usual_channel: Literal["virtio", "console"] = "virtio" if self.guest else "console"
        return replace(
            self,
            program=find_qemu(str(folder / self.program) if "/" in self.program else self.program),
            guest=None,
            kernel=kernel and existing("kernel", kernel),
            initrd=initrd and existing("initrd", initrd),
            image=self.image and existing("image", self.image),
            channel=usual_channel if self.channel == "auto" else self.channel,
            shares={tag: existing("share", path) for tag, path in self.shares.items()},
            fingerprint=tuple(existing("fingerprint file", path) for path in self.fingerprint),
        )

    def mac(self, port: int) -> str:
        return self.macs[port].lower() if port < len(self.macs) else f"52:54:00:00:00:{port:02x}"

    def command_line(self, ssh_port: int = 0) -> list[str]:
        """For a paused machine, whose sockets, disk and log are in its working folder."""
        memory = re.sub(r"(?i) |i?B", "", self.memory)
        line = [self.program, "-machine", "pc", "-accel", self.accel, "-m", memory]
        line += ["-cpu", self.cpu, "-smp", str(self.cpus), "-nodefaults", "-no-user-config"]
        line += ["-display", "none", "-no-reboot", "-S", "-qmp", "unix:monitor,server=on,wait=off"]
        line += ["-chardev", f"{_listener('console')},logfile=console.log"]
        line += ["-serial", "chardev:console", "-global", "migration.announce-rounds=0"]
        if self.channel == "virtio":
            line += ["-device", "virtio-serial-pci", "-chardev", _listener("virtio")]
            line += ["-device", "virtserialport,chardev=virtio,name=symtest"]
        if self.kernel:
            line += ["-kernel", self.kernel, "-append", f"{_KERNEL_OPTIONS} {self.append}".strip()]
            line += ["-initrd", self.initrd] if self.initrd else []
        if self.image:
            line += ["-drive", "if=virtio,format=qcow2,cache=unsafe,file=disk.qcow2"]
        for port in range(self.ports):
            address = f"addr.type=unix,addr.path=port{port}"
            line += ["-netdev", f"stream,id=port{port},server=on,{address}"]
            line += ["-device", _card(f"port{port}", self.mac(port))]
        if self.network or self.ssh:
            options = "" if self.network else ",restrict=on"
            options += f",hostfwd=tcp:127.0.0.1:{ssh_port}-:22" if self.ssh else ""
            line += ["-netdev", f"user,id=user,ipv6=off{options}"]
            line += ["-device", _card("user", "52:54:00:12:34:56")]
        for index, (tag, path) in enumerate(self.shares.items()):
            escaped = path.replace(",", ",,")
            line += ["-fsdev", f"local,id=share{index},security_model=none,path={escaped}"]
            line += ["-device", f"virtio-9p-pci,fsdev=share{index},mount_tag={tag}"]
        return [*line, *self.args]


def find_qemu(program: str) -> str:
    if not (path := shutil.which(program)):
        package = f" (Debian's package is {_PACKAGES[program]})" if program in _PACKAGES else ""
        raise SymtestError(f"{program} is not installed{package}")
    return os.path.abspath(path)


def _listener(name: str) -> str:
    return f"socket,id={name},path={name},server=on,wait=off"


def _card(wire: str, mac: str) -> str:
    return f"virtio-net-pci,netdev={wire},mac={mac},romfile=,guest_announce=off"

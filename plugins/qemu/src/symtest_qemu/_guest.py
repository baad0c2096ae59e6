"""Building a small guest: a kernel, and an initial RAM disk with busybox and a few modules."""

from __future__ import annotations

import contextlib
import gzip
import lzma
import re
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path

from symtest import Context, SymtestError, excerpt, unknown
from symtest_documents import display, save
from symtest_processes import Launch, run

_MODULES = "virtio_pci virtio_net virtio_console virtio_blk 9pnet_virtio 9p bridge 8021q"
_FOLDERS = "bin dev etc lib lib/modules mnt proc root run sys tmp"
_INITTAB = b"ttyS0::respawn:-/bin/sh\n::once:/init serve\n"
_XZ = b"\xfd7zXZ\0"
_DIRECT_BOOT_NOTE = b"\x12\0\0\0Xen\0"


def build_guest(
    folder: Path,
    kernel: Path | None,
    modules: Path | None,
    busybox: Path | None,
    wanted: Sequence[str],
    context: Context,
) -> None:
    if modules and not kernel:
        raise SymtestError("--modules needs the --kernel that they belong to")
    for given in (kernel, modules, busybox):
        if given and not given.exists():
            raise SymtestError(f"{given} does not exist")
    if not (kernel and busybox):
        root = _unpack_debian(context, with_kernel=not kernel)
        busybox = busybox or next(root.glob("**/bin/busybox"))
        if not kernel:
            kernel, modules = next(root.glob("boot/vmlinuz-*")), next(root.glob("**/lib/modules/*"))
    if b"/ld-linux" in (program := busybox.read_bytes())[:4096]:
        raise SymtestError(f"{display(busybox)} is not static")
    files = {
        "init": Path(__file__).with_name("init.sh").read_bytes(),
        "bin/busybox": program,
        "etc/inittab": _INITTAB,
        "etc/passwd": b"root::0:0::/root:/bin/sh\n",
        "etc/group": b"root::0:\n",
    }
    for index, (name, data) in enumerate(_in_load_order(modules, wanted).items()):
        files[f"lib/modules/{index:03}-{name}.ko"] = data
    save(folder / "kernel", _unpacked(kernel.read_bytes()))
    save(folder / "initrd", _cpio(files))
    save(folder / ".gitignore", b"/kernel\n/initrd\n/.gitignore\n")


def _unpack_debian(context: Context, *, with_kernel: bool) -> Path:
    """Packages are unpacked, not installed. The lists are private, so it needs no root."""
    work = context.new_folder()
    (work / "lists/partial").mkdir(parents=True)
    private = [f"-oDir::State::Lists={work}/lists", f"-oDir::Cache={work}"]
    private += ["-oAPT::Architecture=amd64", "-oAPT::Architectures=amd64"]

    def tool(*argv: str) -> str:
        output = run(context, Launch(argv, work, context.environment | {"LC_ALL": "C"}), 1800)
        if output.exit_code:
            said = excerpt(output.stderr).strip()
            raise SymtestError(
                f"{argv[0]} failed; without Debian, give --kernel and --busybox\n{said}"
            )
        return excerpt(output.stdout)

    tool("apt-get", *private, "update", "-qq", "--error-on=any")
    packages = ["busybox-static"]
    if with_kernel:
        depends = tool("apt-cache", *private, "depends", "linux-image-amd64")
        packages += re.findall(r"Depends: (linux-image-\S+)", depends)[:1]
    tool("apt-get", *private, "download", "-qq", *packages)
    for package in work.glob("*.deb"):
        tool("dpkg-deb", "-x", package.name, "root")
    return work / "root"


def _in_load_order(folder: Path | None, wanted: Sequence[str]) -> dict[str, bytes]:
    paths = {
        path.name.partition(".")[0].replace("-", "_"): path
        for path in (sorted(folder.rglob("*.ko*")) if folder else ())
    }
    loaded: dict[str, bytes] = {}

    def add(name: str) -> None:
        if (name := name.replace("-", "_")) in loaded:
            return
        if name not in paths:
            raise SymtestError(unknown("kernel module", name, paths))
        unpack = {".ko": bytes, ".xz": lzma.decompress, ".gz": gzip.decompress}
        if paths[name].suffix not in unpack:
            raise SymtestError(f"decompress {display(paths[name])} first")
        data: bytes = unpack[paths[name].suffix](paths[name].read_bytes())  # type: ignore[operator]
        depends = re.search(rb"\0depends=([\w,-]+)\0", data)
        for needed in depends[1].decode().split(",") if depends else ():
            add(needed)
        loaded[name] = data

    # One of the usual modules that has no file is taken to be built in.
    for name in (*filter(paths.get, _MODULES.split()), *wanted):
        add(name)
    return loaded


def _unpacked(kernel: bytes) -> bytes:
    """The ELF inside, if QEMU can start that directly, which halves the boot."""
    with contextlib.suppress(lzma.LZMAError, ValueError):
        inner = lzma.LZMADecompressor().decompress(kernel[kernel.index(_XZ) :])
        if inner.startswith(b"\x7fELF") and _DIRECT_BOOT_NOTE in inner:
            return inner
    return kernel


def _cpio(files: Mapping[str, bytes]) -> bytes:
    """In the `newc` format, with no times or owners, so the same input gives the same bytes."""
    entries = [(name, stat.S_IFDIR | 0o755, b"") for name in _FOLDERS.split()]
    entries += [(name, stat.S_IFREG | 0o755, data) for name, data in files.items()]
    archive = bytearray()
    for inode, (name, mode, data) in enumerate([*entries, ("TRAILER!!!", 0, b"")], 1):
        fields = inode, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0
        header = "070701" + "".join(f"{field:08x}" for field in fields) + name + "\0"
        for part in (header.encode(), data):
            archive += part
            archive += bytes(-len(archive) % 4)
    return bytes(archive)

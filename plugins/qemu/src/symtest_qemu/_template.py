"""The booted and prepared machine that every test starts from."""

from __future__ import annotations

import contextlib
import json
from dataclasses import asdict, replace
from pathlib import Path

from symtest import Attachment, Context, Failed, Status
from symtest_documents import duration
from symtest_ports import Port
from symtest_service import lease_port

from . import _cache
from ._emulator import DISK, STATE, Emulator, qemu_img
from ._settings import Settings

VERSION = 1
"""Of what a template holds, the guest's side of the shell included."""
_KEPT_TEMPLATES = 12
_NOT_SHAPING = ("pool", "timeout", "boot_timeout", "keep_alive")


class StartFailed(Failed):
    """A machine did not come up; `logs` may show why."""

    def __init__(self, failed: Failed, logs: list[Attachment]) -> None:
        timeout = failed.failure.status is Status.TIMEOUT
        super().__init__(str(failed), status=Status.TIMEOUT if timeout else Status.ERROR)
        self.logs = logs


def template(name: str, settings: Settings, context: Context) -> Path:
    """Its folder, which stays as long as the context. It is built unless it is in the cache."""
    session = context.session
    folder = _cache.home() / "templates" / _key(settings, context)
    locks = contextlib.ExitStack()
    context.defer(locks.close)
    locks.enter_context(_cache.holding(folder, session, alone=False))
    manifest = folder / "template.json"
    with _cache.holding(folder / "building", session, alone=True):
        if not manifest.exists() or manifest.read_bytes() != _manifest(folder):
            manifest.unlink(missing_ok=True)
            _build(name, settings, folder, context)
            manifest.write_bytes(_manifest(folder))
            _cache.prune(_KEPT_TEMPLATES)
    return folder


def _key(settings: Settings, context: Context) -> str:
    files = [settings.program, settings.kernel, settings.initrd, *settings.fingerprint]
    if settings.image:
        chain = qemu_img(context, "info", "--output=json", "--backing-chain", "-U", settings.image)
        files += [layer["filename"] for layer in json.loads(chain)]
    # These two count by content alone, so that checkouts with the same guest share a template.
    settings = replace(
        settings, kernel=settings.kernel and "kernel", initrd=settings.initrd and "initrd"
    )
    return _cache.key_of(
        VERSION,
        {key: value for key, value in asdict(settings).items() if key not in _NOT_SHAPING},
        settings.command_line(),
        [_cache.content_of(Path(file)) for file in files if file],
    )


def _manifest(folder: Path) -> bytes:
    sizes = {
        name: (folder / name).stat().st_size for name in (STATE, DISK) if (folder / name).exists()
    }
    return json.dumps({"version": VERSION, "sizes": sizes}).encode()


def _build(name: str, settings: Settings, folder: Path, context: Context) -> None:
    emulator = Emulator(name, settings, context.session, lease_port(context) if settings.ssh else 0)
    try:
        emulator.boot([Port(f"{name}:{index}") for index in range(settings.ports)])
        for script in settings.prepare:
            emulator.must_run("prepare", script, duration(settings.boot_timeout))
        emulator.await_ready()
        emulator.save(folder)
    except Failed as failed:
        raise StartFailed(failed, emulator.logs()) from None
    finally:
        emulator.close()

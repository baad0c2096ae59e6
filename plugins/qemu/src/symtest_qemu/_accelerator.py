"""Choosing between KVM and TCG. KVM can be present and yet run no guest."""

from __future__ import annotations

import contextlib
import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Literal

from symtest import Session
from symtest_documents import save

from . import _cache
from ._emulator import Emulator
from ._settings import Settings


def accelerator(name: str, settings: Settings, session: Session) -> Literal["kvm", "tcg"]:
    if settings.accel != "auto":
        return settings.accel
    if not os.access("/dev/kvm", os.R_OK | os.W_OK):
        return "tcg"
    folder = _cache.home() / "accelerators"
    note = folder / "seen" / _cache.key_of(os.uname(), _cache.content_of(Path(settings.program)))
    with _cache.holding(folder, session, alone=True):
        if not note.exists() and (winner := _race(name, settings, session)):
            save(note, winner.encode())
        return "kvm" if note.exists() and note.read_bytes() == b"kvm" else "tcg"


def _race(name: str, settings: Settings, session: Session) -> str | None:
    """Boot under both at once: a KVM that works wins, and one that hangs costs no timeout."""
    bare = replace(settings, ssh=False, network=False, shares={}, ports=0, macs=())
    with ThreadPoolExecutor(2) as threads, contextlib.ExitStack() as rivals:
        boots = {}
        for rival in (replace(bare, accel="kvm"), replace(bare, accel="tcg")):
            own = rivals.enter_context(Session(session.plugins))
            session.on_cancel(own.cancelled.set)
            emulator = Emulator(name, rival, own, 0)
            boots[boot := threads.submit(emulator.boot, ())] = rival.accel
            rivals.callback(emulator.close)
            rivals.callback(boot.exception)
            rivals.callback(own.cancel)
        for boot in as_completed(boots):
            if not boot.exception():
                return boots[boot]
            if boots[boot] == "tcg":
                break  # The guest is at fault, and the real boot will say how.
    return None

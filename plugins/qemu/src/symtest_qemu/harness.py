"""Virtual machines for Python programs."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from symtest import Session, configure

from ._machine import Machine
from ._pool import Pool
from ._settings import Settings
from ._shell import Completed

__all__ = ["Completed", "Harness", "Machine"]


class Harness:
    """A template and a pool. The options are those of the `qemu` fixture."""

    def __init__(self, name: str = "vm", **options: Any) -> None:
        settings = configure(Settings, _with_text_paths(options)).resolved(Path.cwd())
        with contextlib.ExitStack() as stack:
            self._pool = Pool(name, settings, stack.enter_context(Session()))
            self._stack = stack.pop_all()

    @property
    def accelerator(self) -> str:
        return self._pool.settings.accel

    @contextlib.contextmanager
    def acquire(self) -> Iterator[Machine]:
        """A clean, booted machine. It waits while other threads have the whole pool."""
        machine = self._pool.acquire()
        try:
            yield machine
            machine._check_alive()
        finally:
            machine._close()
            self._pool.release(machine)

    def shut_down(self) -> None:
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.shut_down()


def _with_text_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_text_paths(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_with_text_paths, value)]
    return str(value) if isinstance(value, Path) else value

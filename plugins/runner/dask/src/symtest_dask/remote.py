"""What runs on a worker."""

from __future__ import annotations

import asyncio
import contextlib
import io
import os
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from distributed import get_worker

from symtest import (
    Cancelled,
    Case,
    PluginError,
    Plugins,
    Problem,
    Report,
    Result,
    Session,
    errored,
    remove,
)
from symtest_archive.files import Writer
from symtest_masking import Known, Secrets
from symtest_workers import Blueprint, run_remotely

_WATCH_SECONDS = 0.25
_STOP_SECONDS = 15


class Outlook(NamedTuple):
    """What a worker has."""

    plugins: frozenset[str]
    unseen: list[str]
    python: tuple[int, int]


def outlook(paths: Sequence[str], disabled: Sequence[str]) -> Outlook:
    plugins = Plugins()
    for name in disabled:
        with contextlib.suppress(PluginError):  # The worker need not have what the run leaves out.
            plugins.disable(name)
    names = frozenset(
        f"{entry.kind} {entry.name!r} {entry.version}"
        for entry in filter(plugins.is_enabled, plugins.entries)
        if entry.kind not in ("command", "reporter", "selector", "executor")
    )
    return Outlook(
        names, [path for path in paths if not os.path.exists(path)], sys.version_info[:2]
    )


class _Run:
    """One run's session on one worker, so that a run-scoped fixture starts once there."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.session = blueprint.build(Session)
        self.learnt: list[Known] = []
        """The secrets that tests have set here."""
        Secrets.of(self.session).on_new_value = self.learnt.append
        self.was_held = False
        """Whether the worker has been known to hold the result of `open_run`."""
        self._running = 0
        self._idle = threading.Condition()

    def perform(self, case: Case) -> Result:
        self.was_held = True  # The runner may die before the watcher has had a look.
        with self._idle:
            self._running += 1
        try:
            return run_remotely(self.session, case)
        except Cancelled:
            return errored(case, "the run was stopped")
        finally:
            with self._idle:
                self._running -= 1
                self._idle.notify_all()

    def close(self) -> list[Problem]:
        with self._idle:
            if self._running:
                self.session.cancel()
                self._idle.wait_for(lambda: not self._running, _STOP_SECONDS)
        with self.session:
            return self.session.tear_down()


_runs: dict[str, _Run] = {}


def open_run(blueprint: Blueprint, key: str) -> str:
    """Submit it under `key`. The run lasts while the scheduler keeps this result.

    So it also ends when the runner is killed and cannot say so.
    """
    close_run(key)
    _runs[key] = run = _Run(blueprint)
    threading.Thread(target=_watch, args=(get_worker(), key, run), daemon=True).start()
    return key


def _watch(worker: Any, key: str, run: _Run) -> None:
    deadline = time.monotonic() + 60
    while _runs.get(key) is run:
        if key in worker.data:
            run.was_held = True
        elif run.was_held or time.monotonic() > deadline:
            close_run(key)
        time.sleep(_WATCH_SECONDS)


def close_run(key: str) -> list[Problem]:
    return run.close() if (run := _runs.pop(key, None)) else []


async def close_run_now(key: str) -> list[Problem]:
    """For `Client.run`, which needs no free slot but must not block the worker's loop."""
    return await asyncio.to_thread(close_run, key)


def learnt(keys: Mapping[str, tuple[str, int]], dask_worker: Any) -> list[Known]:
    """For `Client.run`. By address, it takes each worker's key and how many have been heard."""
    key, heard = keys[dask_worker.address]
    return run.learnt[heard:] if (run := _runs.get(key)) else []


class Order:
    """A test to run. Dask logs the repr of a failed task's arguments, and a case's has secrets."""

    def __init__(self, case: Case, secrets: Known) -> None:
        self.case = case
        self.secrets = secrets


class Answer(NamedTuple):
    result: Result | bytes
    """One with proposed baselines comes as an archive, since they lie on this machine."""
    secrets: Known = Known()
    """Those that the worker has learnt meanwhile."""


def perform(key: str, order: Order) -> Answer | None:
    if not (run := _runs.get(key)):
        return None  # The worker has been restarted.
    (secrets := Secrets.of(run.session)).take(order.secrets)
    result = run.perform(order.case)
    # Not just those since it began: a test beside it may have been first to learn one.
    told, known = set(order.secrets.values), secrets.known()
    news = known._replace(values=tuple(each for each in known.values if each not in told))
    return Answer(_packed(result, run.session) if result.proposals else result, news)


def _packed(result: Result, session: Session) -> bytes:
    writer = Writer(packed := io.BytesIO(), session)
    writer.add(result)
    writer.finish(Report(result.case.name, 1, (), result.started, result.duration))
    for content in filter(None, (proposal.content for proposal in result.proposals)):
        remove(Path(content))
    return packed.getvalue()

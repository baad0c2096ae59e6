"""The workers of one run: checking each, and placing tests on them."""

from __future__ import annotations

import contextlib
import importlib.util
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from symtest import Cancelled, Problem, Session, SymtestError
from symtest_documents import display
from symtest_masking import Secrets
from symtest_workers import Blueprint

from . import remote

_POLL_SECONDS = 0.25
_ASK_SECONDS = 10


@dataclass
class Worker:
    address: str
    threads: int
    key: str
    run: Any
    """The future that keeps this run's session open there."""
    busy: int = 0
    lost: bool = False
    secrets_heard: int = 0


class Cluster:
    def __init__(
        self, client: Any, session: Session, paths: Sequence[str], patience: float
    ) -> None:
        self.workers: dict[str, Worker] = {}
        self._client = client
        self._session = session
        self._paths = paths
        self._patience = patience
        self._wanted = remote.outlook((), session.plugins.disabled)
        self._refused: set[str] = set()
        self._queue: deque[object] = deque()
        self._change = threading.Condition()
        self._looking = threading.Lock()
        self._looked = self._had_workers = time.monotonic()

    def connect(self) -> None:
        """Wait for a worker. Raises SymtestError if any that is there cannot run the suite."""
        while not (complaints := self._survey()) and not self.workers:
            self._check_patience()
            self._session.sleep(_POLL_SECONDS)
        if complaints:
            raise SymtestError("\n".join(complaints))

    def refresh(self) -> None:
        """Notice workers that have come or gone. Cheap to call often, from any thread."""
        if self._session.cancelled.is_set():
            raise Cancelled
        if time.monotonic() - self._looked > _POLL_SECONDS and self._looking.acquire(
            blocking=False
        ):
            try:
                for complaint in self._survey():
                    self._session.warn(f"{complaint}; it is not used")
                self._check_patience()
            finally:
                self._looked = time.monotonic()
                self._looking.release()

    @contextlib.contextmanager
    def place(self, cores: int | None) -> Iterator[Worker]:
        """Room on a worker, in order of asking. None asks for a whole worker."""
        self._queue.append(ticket := object())
        try:
            while True:
                with self._change:
                    if self._queue[0] is ticket and (worker := self._room_for(cores)):
                        worker.busy += (share := min(cores or worker.threads, worker.threads))
                        break
                    self._change.wait(_POLL_SECONDS)
                self.refresh()
        finally:
            with self._change:
                self._queue.remove(ticket)
                self._change.notify_all()
        try:
            yield worker
        finally:
            with self._change:
                worker.busy -= share
                self._change.notify_all()

    def hear_secrets(self) -> None:
        """Take in those that tests still running have set, since another's result may show one."""
        secrets = Secrets.of(self._session)
        with self._change:
            busy = {address: each for address, each in self.workers.items() if each.busy}
        if not secrets.names or not busy:
            return
        keys = {address: (each.key, each.secrets_heard) for address, each in busy.items()}
        ask = partial(self._client.run, remote.learnt, keys, workers=[*keys], on_error="ignore")
        try:
            answers = self._client.sync(ask, callback_timeout=_ASK_SECONDS)
        except OSError:
            self._session.warn("a worker did not answer, so a secret that it has set may show")
            return
        for address, news in answers.items():
            for known in news:
                secrets.take(known)
            busy[address].secrets_heard = keys[address][1] + len(news)

    def close(self) -> list[Problem]:
        """End what still runs, and stop each worker's fixtures."""
        problems = []
        for address, worker in self.workers.items():
            with contextlib.suppress(OSError):
                if not worker.lost and self._client.status == "running":
                    answers = self._client.run(
                        remote.close_run_now, worker.key, workers=[address], on_error="ignore"
                    )
                    problems += [
                        Problem(f"worker {address}: {each}") for each in answers.get(address, ())
                    ]
        return problems

    def _room_for(self, cores: int | None) -> Worker | None:
        living = [worker for worker in self.workers.values() if not worker.lost]
        most = max((worker.threads for worker in living), default=0)
        fitting = [
            w for w in living if (w.threads - w.busy >= min(cores, most) if cores else not w.busy)
        ]
        return min(fitting, key=lambda worker: worker.busy / worker.threads, default=None)

    def _check_patience(self) -> None:
        if self.workers:
            self._had_workers = time.monotonic()
        elif time.monotonic() - self._had_workers > self._patience:
            raise SymtestError(f"the cluster has had no usable worker for {self._patience:g} s")

    def _survey(self) -> list[str]:
        if self._client.status != "running":
            raise SymtestError("lost the connection to Dask's scheduler")
        present = self._client.nthreads()
        with self._change:
            for address in self.workers.keys() - present.keys():
                self.workers.pop(address).lost = True
        new = sorted(present.keys() - self.workers.keys() - self._refused)
        complaints = []
        for address, lacks in self._lacks(new) if new else ():
            if lacks:
                self._refused.add(address)
                complaints.append(f"worker {address} {' and '.join(lacks)}")
                continue
            key = f"symtest-run-{uuid.uuid4().hex}"
            run = self._client.submit(
                remote.open_run, Blueprint.of(self._session), key, key=key, workers=[address]
            )
            with self._change:
                self.workers[address] = Worker(address, present[address], key, run)
                self._change.notify_all()
        return complaints

    def _lacks(self, addresses: list[str]) -> Iterator[tuple[str, list[str]]]:
        """A worker that dies while it is asked is left out."""
        found = self._client.run(
            importlib.util.find_spec, __package__, workers=addresses, on_error="ignore"
        )
        yield from ((address, ["lacks symtest"]) for address in found if not found[address])
        if not (equipped := [address for address in found if found[address]]):
            return
        disabled = self._session.plugins.disabled
        answers = self._client.run(
            remote.outlook, self._paths, disabled, workers=equipped, on_error="return"
        )
        for address, seen in answers.items():
            if isinstance(seen, remote.Outlook):
                yield address, self._differences(seen)
            elif not isinstance(seen, OSError):
                yield address, [f"cannot load symtest: {seen!r}"]

    def _differences(self, seen: remote.Outlook) -> list[str]:
        lacks = []
        if missing := sorted(self._wanted.plugins - seen.plugins):
            more = f" and {len(missing) - 5} more" if missing[5:] else ""
            lacks.append(f"lacks {', '.join(missing[:5])}{more}")
        if seen.python != self._wanted.python:
            lacks.append("runs Python {}.{}, not {}.{}".format(*seen.python, *self._wanted.python))
        if seen.unseen:
            lacks.append(
                f"cannot see {display(seen.unseen[0])}; the suite must be on a shared file system"
            )
        return lacks

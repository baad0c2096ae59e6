from __future__ import annotations

import contextlib
import logging
import os
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any

import dask.config
import distributed

from symtest import Case, Executor, Invalid, Listener, Result, Session, SymtestError, errored
from symtest_archive.files import read
from symtest_documents import duration, state_folder
from symtest_flags import Flags
from symtest_masking import Secrets
from symtest_schedule import Capacity, schedule

from . import remote
from ._cluster import Cluster, Worker
from ._forking import safe_path, start_method

_DEATHS = 3
"""A test ends as an error once so many workers have died under it."""
_POLL_SECONDS = 0.25
_LOOPBACK = "127.0.0.1"


class Dask(Executor):
    def execute(self, session: Session, cases: Sequence[Case], listener: Listener) -> None:
        if not cases:
            return
        patience = duration(session.option("worker_wait", "60s"))
        with _client(session, cases) as client, _proof_of_sharing(session) as proof:
            cluster = Cluster(client, session, [*{case.source for case in cases}, *proof], patience)
            try:
                cluster.connect()
                threads = [worker.threads for worker in cluster.workers.values()]
                slots = Flags.of(session).workers or sum(threads)
                capacity = Capacity(slots, slots, max(threads))
                schedule(
                    session,
                    cases,
                    listener,
                    capacity,
                    lambda case, slot: _run(case, slot, cluster, client, session),
                )
            finally:
                problems = cluster.close()
        if problems:
            session.defer(lambda: _raise(Invalid(problems)))


def _raise(error: Exception) -> None:
    raise error


@contextlib.contextmanager
def _client(session: Session, cases: Sequence[Case]) -> Iterator[Any]:
    library: Any = distributed
    if not Flags.of(session).debug:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with contextlib.ExitStack() as opened:
        opened.enter_context(warnings.catch_warnings(action="ignore"))
        if not (address := session.option("scheduler")):
            address = opened.enter_context(_local_cluster(session, cases))
        is_file = isinstance(address, str) and (session.workspace / address).is_file()
        where = (
            {"scheduler_file": str(session.workspace / address)}
            if is_file
            else {"address": address}
        )
        try:
            client = opened.enter_context(library.Client(**where, set_as_default=False, timeout=10))
        except (OSError, ValueError, TypeError, RuntimeError, AssertionError, KeyError) as error:
            raise SymtestError(f"cannot reach Dask's scheduler at {address}: {error!r}") from None
        client.scheduler_comm.interval = 0.001  # It batches for 10 ms, in which a slot is idle.
        yield client


@contextlib.contextmanager
def _local_cluster(session: Session, cases: Sequence[Case]) -> Iterator[Any]:
    library: Any = distributed
    settings = {
        "distributed.worker.multiprocessing-method": start_method(session),
        "distributed.worker.profile.enabled": False,  # It would only watch threads wait.
    }
    slots = Capacity.local(session, cases).slots
    can_halve = slots % 2 == 0 and all((case.needs.cores or 1) <= slots // 2 for case in cases)
    processes = 2 if can_halve else 1
    with dask.config.set(settings):
        with safe_path():
            cluster = library.LocalCluster(
                n_workers=processes,
                threads_per_worker=slots // processes,
                host=_LOOPBACK,
                dashboard_address=None,
                worker_dashboard_address=None,
                scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0", "dashboard": False},
                memory_limit=0,
                local_directory=str(session.new_path()),
                silence_logs=logging.CRITICAL,
            )
        with cluster:
            yield cluster


@contextlib.contextmanager
def _proof_of_sharing(session: Session) -> Iterator[list[str]]:
    """A new file, which a worker that has only a copy of the suite will not see."""
    if not os.access(session.workspace, os.W_OK):
        yield []
        return
    with tempfile.NamedTemporaryFile(prefix="shared-", dir=state_folder(session.workspace)) as file:
        yield [file.name]


def _run(case: Case, slot: int, cluster: Cluster, client: Any, session: Session) -> Result:
    cores = case.needs.cores or int(case.default_environment.get("OMP_NUM_THREADS", 1))
    secrets = Secrets.of(session)
    for deaths in range(_DEATHS):
        # After a death it runs alone, so that it is not blamed for a neighbour again.
        with cluster.place(None if deaths else cores) as worker:
            if answer := _answer(remote.Order(case, secrets.known()), worker, cluster, client):
                secrets.take(answer.secrets)
        if answer:
            cluster.hear_secrets()
            result = answer.result
            result = _unpacked(result, session) if isinstance(result, bytes) else result
            return replace(result, worker=f"{worker.address}/{slot + 1}")
    return errored(case, f"{_DEATHS} workers died while they ran this test")


def _answer(
    order: remote.Order, worker: Worker, cluster: Cluster, client: Any
) -> remote.Answer | None:
    """None if the worker died."""

    def awaited(future: Any) -> Any:
        # `result(timeout=...)` can lose a result that arrives just as the time runs out.
        waiter = ThreadPoolExecutor(1)
        outcome = waiter.submit(future.result)
        waiter.shutdown(wait=False)
        while not worker.lost:
            if wait([outcome], _POLL_SECONDS).done:
                return outcome.result()
            cluster.refresh()
        future.cancel()
        return None

    try:
        # Not as a dependency, which would keep the run open after its runner has been killed.
        if worker.run.status == "finished" or awaited(worker.run):
            task = client.submit(
                remote.perform, worker.key, order, workers=[worker.address], pure=False
            )
            answer: remote.Answer | None = awaited(task)
            return answer
    except SymtestError:
        raise
    except (distributed.KilledWorker, distributed.CancelledError, OSError):
        cluster.refresh()
    except Exception as error:
        message = f"worker {worker.address} could not run it: {error!r}"
        return remote.Answer(errored(order.case, message))
    return None


def _unpacked(archive: bytes, session: Session) -> Result:
    (path := session.new_path()).write_bytes(archive)
    result = read(path, session).report.results[0]
    path.unlink()
    return result

"""Running tests in workers under strace, which sees symtest's own reads with the commands'."""

import os
import sys
import sysconfig
import threading
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from symtest import Case, Context, Failed, Result, Session, SymtestError
from symtest_documents import cache_folder, state_path
from symtest_flags import Unobserved, fact_of
from symtest_processes import Launch, run
from symtest_workers import Worker

from . import worker
from ._footprint import Footprint
from ._reasons import shared_fixture_names
from ._syscalls import OPTIONS, Log, Syscall
from .observations import Observation, Start, observe
from .states import States

_PROBE_SECONDS = 30
_MOST_LOG_BYTES = 1 << 24
_CODE = (".py", ".so")


class _Traced:
    """One worker, and its log."""

    def __init__(self, session: Session, strace: str, tracer: "Tracer | None") -> None:
        self._path = session.new_path()
        self._path.touch()
        self._read_bytes = 0
        self._log = Log(os.getcwd())
        paths = sysconfig.get_paths()
        libraries = {paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")}
        ignored = [*map(os.path.realpath, (self._path.parent, cache_folder())), str(cache_folder())]
        ignored += [str(state := state_path(session.workspace)), os.path.realpath(state)]
        self.new_footprint = partial(Footprint, ignored, tuple(f"{each}/" for each in libraries))
        self.common = Observation()
        """What it read once, for all its tests."""
        prefix = [strace, *OPTIONS, "-o", str(self._path), "--"]
        share = tracer.share_fixture if tracer else None
        self.worker = Worker(session, prefix=prefix, module=worker.__name__, share=share)

    def new_calls(self) -> Iterator[Syscall]:
        """strace writes a call's line before the process goes on, so none is late."""
        yield from self._log.calls(self._new_lines())

    def _new_lines(self) -> Iterator[str]:
        with open(self._path, "rb") as file:
            file.seek(self._read_bytes)
            for line in file:
                if not line.endswith(b"\n"):
                    return  # Its call has not returned.
                self._read_bytes += len(line)
                yield line.decode(errors="replace")

    def footprints(self, case: Case) -> tuple[Footprint, Footprint]:
        """Of the latest test, and of what it read that later ones will not read again."""
        baselines = (baseline.path for call in case.calls() for baseline in call.baselines)
        suite = [case.source, case.folder or "", *baselines]
        own, common, depth, has_ended = self.new_footprint(suite), self.new_footprint(), 0, False
        for call in self.new_calls():
            path = call.paths[0] if call.paths else ""
            if path.startswith(worker.MARKS):
                depth += {worker.SHARED: 1, worker.UNSHARED: -1}.get(path, 0)
                has_ended = has_ended or path == worker.END
                continue
            own.take(call)
            is_an_import = call.is_the_workers and path.endswith(_CODE) and _is_importable(path)
            if depth or is_an_import:
                common.take(call)
        if not has_ended or self._log.has_orphans:
            own.doubt = "its trace is not whole"
        elif self._read_bytes > _MOST_LOG_BYTES and self._read_bytes == self._path.stat().st_size:
            self._read_bytes = 0  # The worker is idle, and strace appends.
            os.truncate(self._path, 0)
        return own, common


def _is_importable(path: str) -> bool:
    return any(path.startswith(f"{folder}/") for folder in sys.path if folder)


class Tracer:
    def __init__(self, session: Session, strace: str) -> None:
        self._session, self._strace = session, strace
        self._slots: dict[int, _Traced] = {}
        self._untraced: dict[int, Worker] = {}
        self._hosting = threading.RLock()
        self._host: _Traced | None = None
        """The worker that has the run's shared fixtures."""
        self._host_footprint: Footprint | None = None
        self._host_start = Start(0)

    def trouble(self) -> str | None:
        """Why strace does not work here."""
        argv = [self._strace, *OPTIONS, "-o", os.devnull, sys.executable, "-ISc", ""]
        with Context(self._session) as context:
            try:
                output = run(context, Launch(argv), _PROBE_SECONDS).excerpt()
            except Failed as failed:
                return str(failed)
        return (
            (output.stderr.strip().splitlines() or ["it failed"])[0] if output.exit_code else None
        )

    def warm_up(self, slot: int = 0) -> None:
        if slot not in self._slots or self._slots[slot].worker.lost:
            self._slots[slot] = _Traced(self._session, self._strace, self)

    def run(
        self, case: Case, slot: int, start: Start, states: States
    ) -> tuple[Result, Observation]:
        self.warm_up(slot)
        traced = self._slots[slot]
        result = traced.worker.run(case)
        own, common = traced.footprints(case)
        of_the_host = self._read_the_host()
        sockets = of_the_host.bound if of_the_host and shared_fixture_names(case) else ()
        traced.common = traced.common.joined(observe(common, start, states))
        seen = observe(own, start, states, sockets).joined(traced.common)
        if self._host and shared_fixture_names(case):
            folder = f"{self._host.worker.scratch}/"
            has_written = any(f"{each}/".startswith(folder) for each in own.written_in_scratch)
            has_talked = bool(own.reached - own.bound)
            seen = seen._replace(may_alter_fixtures=has_written or has_talked or bool(own.doubt))
        unobserved = fact_of(result, Unobserved)
        return result, seen._replace(doubt=unobserved.cause) if unobserved else seen

    def run_untraced(self, case: Case, slot: int) -> Result:
        if slot not in self._untraced or self._untraced[slot].lost:
            self._untraced[slot] = Worker(self._session, share=self.share_fixture)
        return self._untraced[slot].run(case)

    def share_fixture(self, case: Case, index: int) -> Any:
        with self._hosting:
            if not self._host:
                self._host_start = Start(time.time_ns())
                self._host = _Traced(self._session, self._strace, None)
                self._host_footprint = self._host.new_footprint()
            try:
                return self._host.worker.host_fixture(case, index)
            except SymtestError:
                assert self._host_footprint
                self._host_footprint.doubt = "a shared fixture does not start while it is traced"
                return self._session.share_fixture(case, index)

    def _read_the_host(self) -> Footprint | None:
        with self._hosting:
            if self._host and self._host_footprint:
                for call in self._host.new_calls():
                    self._host_footprint.take(call)
            return self._host_footprint

    def shared_fixtures(self, states: States) -> Observation:
        """All that they have read. A service may keep what it read for one test, for the next."""
        footprint = self._read_the_host()
        return observe(footprint, self._host_start, states) if footprint else Observation()

"""Writing and reading archives."""

import json
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from symtest import (
    Failure,
    Location,
    Problem,
    Proposal,
    Report,
    Result,
    Session,
    StepResult,
    SymtestError,
)
from symtest_documents import display
from symtest_flags import ShardPlan

from ._codec import decode, encode

VERSION = 1
MAX_INDEX_BYTES = 2**30
_INDEX = "run.json"
_LONGEST_LINK = 4096
_STOPPED = "the test stopped here, so its later steps may fail too"


class Archive(NamedTuple):
    report: Report
    """Its paths are in the reader's workspace, and its proposed contents last for the session."""
    shard: ShardPlan | None = None


class Writer:
    """Each result goes in as it comes, since its proposed contents may not last to the end."""

    def __init__(self, file: BinaryIO, session: Session, *, compress: bool = True) -> None:
        method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        self._zip = zipfile.ZipFile(file, "w", method, compresslevel=1, strict_timestamps=False)
        self._relative = session.relative
        self._results: list[Result] = []

    def add(self, result: Result) -> None:
        ran = sum(len(step.outcomes) for step in result.steps)
        if result.proposals and ran < len([*result.case.calls()]):
            stop = Problem(_STOPPED, result.failures[-1].location)
            result = replace(result, warnings=(*result.warnings, stop))
        self._results.append(_moved(result, self._relative, self._store))

    def finish(self, report: Report, shard: ShardPlan | None = None) -> None:
        archive = Archive(report._replace(results=tuple(self._results)), shard)
        with self._zip:
            self._zip.writestr(_INDEX, json.dumps({"version": VERSION, **encode(archive)}))

    def _store(self, content: str) -> str:
        member = zipfile.ZipInfo(f"new/{len(self._zip.filelist)}")
        member.external_attr = (mode := os.lstat(content).st_mode) << 16
        if stat.S_ISREG(mode):
            self._zip.write(content, member.filename)
        else:
            self._zip.writestr(
                member, os.fsencode(os.readlink(content)) if stat.S_ISLNK(mode) else b""
            )
        return member.filename


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ValueError,
    TypeError,
    LookupError,
    RuntimeError,
)


def read(path: Path, session: Session) -> Archive:
    place = Location(display(path))
    try:
        with zipfile.ZipFile(path) as packed:
            if packed.getinfo(_INDEX).file_size > MAX_INDEX_BYTES:
                raise SymtestError(f"its {_INDEX} is over {MAX_INDEX_BYTES >> 20} MiB", place)
            data = json.loads(packed.read(_INDEX))
            if data["version"] > VERSION:
                raise SymtestError("written by a newer symtest", place)
            archive: Archive = decode(data, Archive)
            results = tuple(_unpacked(each, packed, session) for each in archive.report.results)
    except OSError as error:
        raise SymtestError(f"cannot read it: {error.strerror}", place) from None
    except _DAMAGE as error:
        raise SymtestError(f"not a whole symtest archive ({error})", place) from None
    return archive._replace(report=archive.report._replace(results=results))


def _unpacked(result: Result, packed: zipfile.ZipFile, session: Session) -> Result:
    def extract(name: str) -> str:
        member, target = packed.getinfo(name), session.new_path()
        if member.file_size > shutil.disk_usage(target.parent).free:
            raise SymtestError(f"no room for {member.file_size:,} bytes in {target.parent}")
        with packed.open(member) as source:
            if stat.S_ISLNK(mode := member.external_attr >> 16):
                target.symlink_to(os.fsdecode(source.read(_LONGEST_LINK)))
            elif stat.S_ISDIR(mode):
                target.mkdir()
            else:
                with open(target, "wb") as file:
                    shutil.copyfileobj(source, file)
        return str(target)

    return _moved(result, lambda name: os.path.normpath(session.workspace / name), extract)


def _moved(result: Result, place: Callable[[str], str], content: Callable[[str], str]) -> Result:
    def proposal(old: Proposal) -> Proposal:
        baseline = old.baseline._replace(path=place(old.baseline.path))
        return old._replace(baseline=baseline, content=old.content and content(old.content))

    # Only a result that could be accepted keeps its proposals.
    usable = bool(result.proposals)
    failures = {
        old: replace(old, proposals=tuple(map(proposal, old.proposals if usable else ())))
        for old in dict.fromkeys(result.failures)
    }
    return replace(
        result,
        case=replace(result.case, source=place(result.case.source)),
        failures=tuple(map(failures.__getitem__, result.failures)),
        steps=tuple(_with_failures(step, failures.get) for step in result.steps),
        superseded=tuple(
            _with_failures(step, lambda old: replace(old, proposals=()))
            for step in result.superseded
        ),
    )


def _with_failures(step: StepResult, change: Callable[[Failure], Failure | None]) -> StepResult:
    outcomes = (
        outcome._replace(
            call=replace(outcome.call, baselines=()),
            failure=outcome.failure and change(outcome.failure),
        )
        for outcome in step.outcomes
    )
    return step._replace(outcomes=tuple(outcomes))

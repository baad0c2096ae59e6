"""What updates have done to a spec, so that a proposal for another part of it still applies.

A proposal names a span of the spec as it was loaded, and that spec's digest. Several tests may
come from one spec, and each update moves the spans of the others. So each is noted with the
digests before and after it. A proposal applies if a line of such notes leads from its digest to
the present one, and any edit by the user breaks that line.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from symtest import Proposal, Session
from symtest_documents import locked, replacing, state_folder, state_path
from symtest_flags import Flags

Span = tuple[int, int]
_VERSION = 1


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class _Piece(NamedTuple):
    start: int
    end: int
    old: str
    """The digest of what it held."""
    new_size: int


class _Splice(NamedTuple):
    before: str
    after: str
    pieces: list[_Piece]


class Place(NamedTuple):
    """Where a proposal's span is now."""

    span: Span
    is_as_compared: bool
    """False if another update has put other content there."""


class Splices:
    """With a workspace they are kept in its state folder, for later commands."""

    def __init__(self, workspace: Path | None = None) -> None:
        self._workspace = workspace
        self._known: dict[Path, list[_Splice]] = {}

    @classmethod
    def of(cls, session: Session) -> "Splices":
        workspace = None if Flags.of(session).forgetful else session.workspace
        return session.shared(cls, lambda: cls(workspace))

    def locate(self, proposal: Proposal, data: bytes, now: str) -> Place | None:
        """In a spec that holds `data`, whose digest is `now`. None if it has been edited."""
        assert proposal.baseline.span
        start, end = proposal.baseline.span
        if proposal.digest == now:
            return Place((start, end), True)
        line = self._leading_to(Path(os.path.realpath(proposal.baseline.path)), now)
        starts = [index for index, each in enumerate(line) if each.before == proposal.digest]
        if not starts:
            return None
        compared = None
        for splice in line[starts[-1] :]:
            shift, size = 0, end - start
            for piece in splice.pieces:
                if (piece.start, piece.end) == (start, end):
                    compared, size = compared or piece.old, piece.new_size
                elif piece.end <= start:
                    shift += piece.new_size - (piece.end - piece.start)
                elif piece.start < end:
                    return None
            start, end = start + shift, start + shift + size
        return Place((start, end), compared in (None, fingerprint(data[start:end])))

    def moved(self, proposal: Proposal) -> Proposal:
        """The same change, as if it had been proposed for the spec as it is now, if it could be."""
        if proposal.baseline.span:
            with contextlib.suppress(OSError):
                data = Path(proposal.baseline.path).read_bytes()
                if place := self.locate(proposal, data, now := fingerprint(data)):
                    held = data[slice(*place.span)]
                    if place.is_as_compared or held == Path(proposal.content or "").read_bytes():
                        baseline = proposal.baseline._replace(span=place.span)
                        return proposal._replace(baseline=baseline, digest=now)
        return proposal

    def note(self, path: Path, data: bytes, after: str, contents: Mapping[Span, bytes]) -> None:
        """Before the spec is written. A note of a change that is never made leads nowhere."""
        pieces = [
            _Piece(*span, fingerprint(data[slice(*span)]), len(new))
            for span, new in contents.items()
        ]
        before = fingerprint(data)
        self._known[path] = line = [*self._leading_to(path, before), _Splice(before, after, pieces)]
        if self._workspace:
            # Without the file, a later command refuses what it might have applied, and no more.
            with contextlib.suppress(OSError):
                state_folder(self._workspace)
                file = _file(self._workspace, path)
                with locked(file.parent), replacing(file, durable=False) as target:
                    target.write(json.dumps({"version": _VERSION, "splices": line}).encode())

    def _leading_to(self, path: Path, now: str) -> list[_Splice]:
        if path not in self._known:
            self._known[path] = _read(_file(self._workspace, path)) if self._workspace else []
        line = self._known[path]
        last = next((n for n in reversed(range(len(line))) if line[n].after == now), -1)
        return line[: last + 1]


def _file(workspace: Path, spec: Path) -> Path:
    name = fingerprint(os.fsencode(os.path.relpath(spec, os.path.realpath(workspace))))
    return state_path(workspace, "splices", f"{name[:24]}.json")


def _read(file: Path) -> list[_Splice]:
    with contextlib.suppress(OSError, ValueError, TypeError, LookupError):
        if (stored := json.loads(file.read_bytes()))["version"] == _VERSION:
            return [
                _Splice(before, after, [_Piece(int(a), int(b), old, int(n)) for a, b, old, n in ps])
                for before, after, ps in stored["splices"]
            ]
    return []

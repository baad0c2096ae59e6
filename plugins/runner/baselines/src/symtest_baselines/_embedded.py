"""Baselines that are part of a spec, and that a test sees as files in its working folder."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from symtest import Baseline, Context, Failure, Proposal, SymtestError

from ._proposing import propose

_Span = tuple[int, int]
_NOT_EMBEDDED = "it cannot be updated: embed it as whole lines of text, or keep it under ${root}"


class EmbeddedFile(Protocol):
    @property
    def line(self) -> int: ...

    @property
    def span(self) -> _Span:
        """Its bytes within the spec."""

    @property
    def content(self) -> bytes:
        """As it is extracted."""

    def holding(self, content: bytes) -> bytes:
        """What its span must be for that content. Raises SymtestError if nothing would do."""


class Embedded(NamedTuple):
    """A case's trait: the files in its spec, by their paths in the working folder."""

    files: Mapping[str, EmbeddedFile]
    digest: str
    """Of the spec as it was loaded, which is all that the spans are true of."""

    def changes(self, path: Path, context: Context) -> list[str] | None:
        """How an extracted file or folder now differs, as paths. None if it is not one of ours."""
        name = os.path.normpath(path).removeprefix(f"{context.folder}{os.sep}")
        if name in self.files:
            return [] if self._is_intact(name, context) else [name]
        if not (names := [each for each in self.files if each.startswith(f"{name}/")]):
            return None
        files = (each for each in (context.folder / name).rglob("*") if not each.is_dir())
        added = {str(each.relative_to(context.folder)) for each in files}.difference(names)
        return [each for each in names if not self._is_intact(each, context)] + sorted(added)

    def _is_intact(self, name: str, context: Context) -> bool:
        file, path = self.files[name], os.path.join(context.folder, name)
        accepted = _wanted(context).get(file.span) if context.session.accepts_baselines else None
        content = file.content if accepted is None else accepted
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as extracted:
            return extracted.read(len(content) + 1) == content

    def note_matches(self, baselines: Iterable[Baseline], context: Context) -> None:
        for baseline in baselines:
            if baseline.span:
                _wanted(context).setdefault(baseline.span, None)

    def redirected(self, failure: Failure, context: Context) -> Failure:
        """The failure, with its proposals for extracted files aimed at the spec instead."""
        try:
            proposals = [self._into_spec(each, context) for each in failure.proposals]
        except SymtestError as refusal:
            return replace(failure, message=f"{failure.message}\n{refusal}", proposals=())
        return replace(failure, proposals=tuple(proposals))

    def _into_spec(self, proposal: Proposal, context: Context) -> Proposal:
        extracted = Path(proposal.baseline.path)
        if not extracted.is_relative_to(context.folder):
            return proposal
        name = str(extracted.relative_to(context.folder))
        file, source = self.files.get(name), Path(proposal.content or "")
        if file is None or not source.is_file():
            raise SymtestError(_NOT_EMBEDDED)
        content = source.read_bytes()
        if _wanted(context).setdefault(file.span, content) != content:
            raise SymtestError(f"two checks want different text in {name}, so it cannot be updated")
        if not extracted.is_file() or extracted.read_bytes() != file.content:
            raise SymtestError(f"the test has changed {name}, so it cannot be updated")
        baseline = Baseline(context.case.source, file.span)
        moved = propose(context, baseline, f"{context.case.name}: {name}", file.holding(content))
        if context.session.accepts_baselines:
            extracted.write_bytes(content)  # The rest of the test sees what it will next time.
        return moved._replace(digest=self.digest)


def _wanted(context: Context) -> dict[_Span, bytes | None]:
    """For each file that a check has used: the content proposed for it, or None if it matched."""
    return context.state(__name__, dict)

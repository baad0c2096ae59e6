"""Baselines that are part of a spec, and that a test sees as files in its working folder."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from symtest import Baseline, Context, Failure, Location, Proposal, SymtestError
from symtest_documents import display
from symtest_system import files as system_files

from ._proposing import propose

_Span = tuple[int, int]
_NOT_EMBEDDED = "it cannot be updated: embed it as whole lines of text, or keep it under ${root}"


class EmbeddedFile(Protocol):
    @property
    def spec(self) -> str:
        """The absolute path of the file that holds it."""

    @property
    def digest(self) -> str:
        """Of that file as it was loaded, which is all that the span is true of."""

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
    hidden: frozenset[str] = frozenset()
    """Files that are only baselines, and folders of them. They stay out of the working folder."""

    def extract(self, context: Context) -> None:
        for name, file in self.files.items():
            fault = system_files.fault_of_name(name)
            if (other := self._as_embedded(name, context)) != name:
                fault = f"here it is the same file as {other!r}"
            if fault:
                message = f"cannot extract {name!r}: {fault}"
                raise SymtestError(message, Location(display(file.spec), file.line))
        for name in sorted(self.files.keys() - self.hidden):
            self._write(name, context)

    def _write(self, name: str, context: Context) -> None:
        (path := self._path(name, context)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.files[name].content)

    def as_expected(self, path: Path, context: Context) -> Path:
        """Where a check finds the baseline that it names by this path."""
        if (name := self.name_of(path, context)) is None or name not in self.hidden:
            return path
        for each in [name] if name in self.files else self._below(name):
            if not self._path(each, context).exists():
                self._write(each, context)
        return self._path(name, context)

    def _below(self, folder: str) -> list[str]:
        return [name for name in self.files if name.startswith(f"{folder}/")]

    def name_of(self, path: Path, context: Context) -> str | None:
        """None unless the path is where files are extracted to."""
        normal = os.path.normpath(path)
        for folder in (context.folder, *([_private_folder(context)] if self.hidden else ())):
            if normal.startswith(start := f"{folder}{os.sep}"):
                return self._as_embedded(normal.removeprefix(start).replace(os.sep, "/"), context)
        return None

    def _as_embedded(self, name: str, context: Context) -> str:
        """Where letter case does not count, a name may be spelt otherwise in the spec."""

        def spellings() -> dict[str, str]:
            return {os.path.normcase(each): each for each in reversed([*self.files])}

        return context.state((__name__, "names"), spellings).get(os.path.normcase(name), name)

    def _path(self, name: str, context: Context) -> Path:
        return (_private_folder(context) if name in self.hidden else context.folder) / name

    def changes(self, path: Path, context: Context) -> list[str] | None:
        """How an extracted file or folder now differs, as paths. None if it is not one of ours."""
        name = self.name_of(path, context)
        if name is None or self._path(name, context) != Path(os.path.normpath(path)):
            return None
        if name in self.files:
            return [] if self._is_intact(name, context) else [name]
        if not (names := self._below(name)):
            return None
        files = (each for each in self._path(name, context).rglob("*") if not each.is_dir())
        added = {self.name_of(each, context) or "" for each in files}.difference(names)
        return [each for each in names if not self._is_intact(each, context)] + sorted(added)

    def _is_intact(self, name: str, context: Context) -> bool:
        file, path = self.files[name], self._path(name, context)
        accepted = None
        if context.session.accepts_baselines:
            accepted = _wanted(context).get(Baseline(file.spec, file.span))
        content = file.content if accepted is None else accepted
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as extracted:
            return extracted.read(len(content) + 1) == content

    def note_matches(self, baselines: Iterable[Baseline], context: Context) -> None:
        for baseline in baselines:
            if baseline.span:
                _wanted(context).setdefault(baseline, None)

    def redirected(self, failure: Failure, context: Context) -> Failure:
        """The failure, with its proposals for extracted files aimed at the spec instead."""
        try:
            proposals = [self._into_spec(each, context) for each in failure.proposals]
        except SymtestError as refusal:
            return replace(failure, message=f"{failure.message}\n{refusal}", proposals=())
        return replace(failure, proposals=tuple(proposals))

    def _into_spec(self, proposal: Proposal, context: Context) -> Proposal:
        extracted = Path(proposal.baseline.path)
        if (name := self.name_of(extracted, context)) is None:
            return proposal
        file, source = self.files.get(name), Path(proposal.content or "")
        if file is None or not source.is_file():
            raise SymtestError(_NOT_EMBEDDED)
        content, baseline = source.read_bytes(), Baseline(file.spec, file.span)
        if _wanted(context).setdefault(baseline, content) != content:
            raise SymtestError(f"two checks want different text in {name}, so it cannot be updated")
        if not extracted.is_file() or extracted.read_bytes() != file.content:
            raise SymtestError(f"the test has changed {name}, so it cannot be updated")
        moved = propose(context, baseline, f"{context.case.name}: {name}", file.holding(content))
        if context.session.accepts_baselines:
            extracted.write_bytes(content)  # The rest of the test sees what it will next time.
        return moved._replace(digest=file.digest)


def _private_folder(context: Context) -> Path:
    return context.state((__name__, "hidden"), context.new_folder)


def _wanted(context: Context) -> dict[Baseline, bytes | None]:
    """For each file that a check has used: the content proposed for it, or None if it matched."""
    return context.state(__name__, dict)

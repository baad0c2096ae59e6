"""Putting cures into specs. An edit stays only if, loaded again, it has changed no other check.

That holds for any format, and for any way to share a line: a base, an alias, an import or a link.
"""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from symtest import Call, Case, SymtestError
from symtest_documents import save
from symtest_edit import Cure, editor_for
from symtest_flags import Variant
from symtest_run import Run

from ._neighbours import sources_by_file
from ._sampling import Watched, all_calls

CheckId = tuple[str, int]
"""A test's key, and the number of a call in it."""
Edit = Callable[[Case, Call, Cure], None]


def write_cures(
    cures: Sequence[tuple[Watched, Cure]], run: Run
) -> Iterator[tuple[Watched, Cure, str]]:
    """Yields each cure, with why it was refused; that is empty if it was written."""
    # A session of its own, since looking for neighbours activates their projects' plugins.
    searching = run.again()
    with searching.session:
        specs = _Specs(cures, searching)
        for watched, cure in sorted(cures, key=lambda each: each[0].call.location, reverse=True):
            try:
                specs.cure(watched, cure)
            except SymtestError as why:
                yield watched, cure, str(why)
            else:
                yield watched, cure, ""


class _Shared(SymtestError):
    """An edit reached a check that it was not meant for."""


class _Specs:
    def __init__(self, cures: Sequence[tuple[Watched, Cure]], run: Run) -> None:
        self._run = run
        self._sources = sources_by_file([watched.case for watched, _ in cures], run)
        self._loaded: dict[str, dict[str, Case]] = {}
        """By source, then by key."""
        self._invalid: set[str] = set()
        """Sources that had errors before any edit."""
        self._cured: set[CheckId] = set()
        self._alike: defaultdict[object, set[tuple[object, int]]] = defaultdict(set)
        """The checks that come from one line and need one cure, each for all its variants."""
        for watched, cure in cures:
            self._alike[watched.call.location, str(cure)].add(
                (Variant.family(watched.case), watched.number)
            )

    def _id(self, watched: Watched) -> CheckId:
        return self._run.session.key(watched.case), watched.number

    def cure(self, watched: Watched, cure: Cure) -> None:
        """Raises SymtestError, with nothing changed, if the check cannot be cured alone."""
        if self._id(watched) in self._cured:
            return
        editor = editor_for(watched.case, self._run.session)
        edits: list[Edit] = [editor.amend, editor.amend_copy]
        if watched.call.location.path != watched.case.location.path:
            edits.reverse()  # Suites that we cannot find may import that file too.
        refusals = []
        for edit in edits:
            try:
                if self._try(edit, watched, cure):
                    return
            except SymtestError as why:
                refusals.append(why)
        refusals.sort(key=lambda why: not isinstance(why, _Shared))
        raise refusals[0] if refusals else SymtestError(f"add it by hand: {cure}")

    def _try(self, edit: Edit, watched: Watched, cure: Cure) -> bool:
        """Whether the edit changed the check. Otherwise the files are put back."""
        files = {os.path.realpath(each.location.path) for each in (watched.case, watched.call)}
        sources = sorted({source for path in files for source in self._sources[path]})
        for source in sources:
            if source not in self._loaded:
                self._loaded[source] = self._load(source)
        before = _joined(self._loaded[source] for source in sources)
        key, number = self._id(watched)
        case = before.get(key)
        if case is None or len(all_calls(case)) != len(all_calls(watched.case)):
            raise SymtestError("its spec has changed on disk, so it is left alone")
        with contextlib.ExitStack() as undo:
            for path in map(Path, files):
                undo.callback(_restore, path, path.read_bytes())
            edit(case, all_calls(case)[number], cure)
            loaded = {source: self._load(source) for source in sources}
            changed = set(_changed_checks(before, _joined(loaded.values()), cure))
            if (key, number) not in changed:
                return False
            alike = self._alike[watched.call.location, str(cure)]
            for other, its_number in sorted(changed):
                if (Variant.family(before[other]), its_number) in alike:
                    continue
                if other == key or its_number != number or not _is_twin(before[other], case):
                    whose = "another check of this test" if other == key else other
                    raise _Shared(
                        f"the cure would also change {whose}, which shares the check;"
                        f" give this test a check of its own, with: {cure}"
                    )
            undo.pop_all()
        self._loaded |= loaded
        self._cured |= changed
        return True

    def _load(self, source: str) -> dict[str, Case]:
        suite = self._run.discover([source])
        was_valid = source in self._loaded and source not in self._invalid
        if suite.errors and was_valid:
            raise SymtestError(f"with the cure, the spec would not load: {suite.errors[0]}")
        if suite.errors:
            self._invalid.add(source)
        return {self._run.session.key(case): case for case in suite.cases}


def _joined(parts: Iterable[dict[str, Case]]) -> dict[str, Case]:
    return {key: case for part in parts for key, case in part.items()}


def _restore(path: Path, data: bytes) -> None:
    if path.read_bytes() != data:
        save(path, data)


def _changed_checks(
    before: dict[str, Case], after: dict[str, Case], cure: Cure
) -> Iterator[CheckId]:
    for key, case in before.items():
        old, new = all_calls(case), all_calls(after[key]) if key in after else []
        if len(old) != len(new):
            raise SymtestError(f"the edit would change the steps of {key}; add it by hand: {cure}")
        for number, (was, now) in enumerate(zip(old, new, strict=True)):
            if was.check and _meaning(was) != _meaning(now):
                yield key, number


def _meaning(call: Call) -> object:
    return call.action, call.args, call.options, call.request


def _is_twin(one: Case, other: Case) -> bool:
    """Whether they are one test, which two suites import and run in the same way."""

    def essence(case: Case) -> object:
        calls = [*map(_meaning, all_calls(case))]
        return case.name, case.location, case.folder, case.default_environment, calls

    return essence(one) == essence(other)

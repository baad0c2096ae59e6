"""Two trees, paired by relative path. Times and modes are ignored; links go by their targets."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from symtest import (
    Comparator,
    Comparison,
    Context,
    Difference,
    PluginError,
    SymtestError,
)
from symtest_comparing import (
    Request,
    TreeComparator,
    by_name,
    infer_type,
    mapped_type,
    note_compared,
    same_bytes,
    warn_of_data_elsewhere,
)
from symtest_comparing.diff import LISTED
from symtest_documents import display
from symtest_explain import Evidence, Plot
from symtest_numbers import FieldTolerance
from symtest_options import parameters

_TOLERANCES = tuple(each.name for each in fields(FieldTolerance))
_SUMMARIES = 5
_PLOTS = 50
_UNREADABLE = "error"
_SPECIAL = "special file"


@dataclass(frozen=True, kw_only=True)
class Directory(FieldTolerance, TreeComparator, Comparator):
    compares_lines = False

    ignore: tuple[str, ...] = ()
    """Globs. One with no slash matches a name at any depth."""
    encoding: str | None = None
    types: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Options for each type of file, such as `csv: {delimiter: ";"}`."""
    by_extension: Mapping[str, str] = field(default_factory=dict)
    """The type for each extension, such as `.dat: text`."""

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        for path in (baseline, actual):
            if not path.is_dir():
                raise SymtestError(f"{display(path)} is not a folder")
        for kind, options in self.types.items():
            Request.of(baseline, actual, {**options, "type": kind}, context, actual)
        for kind in self.by_extension.values():
            context.session.plugins.find(Comparator, kind.strip().lower(), context)
        used: set[str] = set()
        old, new = (dict(self.entries(root, used)) for root in (baseline, actual))
        note_compared((actual / name for name in new if new[name] == "file"), context)
        for pattern in self.ignore:
            if pattern not in used:
                context.warn(f"ignore {pattern!r} matches nothing")
        if used and not old and not new:
            raise SymtestError("ignore leaves nothing to compare")
        if not old and not new:
            context.warn(f"{display(actual)} and its baseline are both empty")
        elif used and {*old.values(), *new.values()} == {"folder"}:
            context.warn("ignore leaves no file to compare, only folders")
        listed: list[Difference] = []
        changed, summaries, diffs, total = [], [], [], 0
        plots: list[Plot] = []
        unplotted = 0
        names = sorted(old.keys() | new.keys())
        progress, context.progress = context.progress, lambda _: None
        for done, name in enumerate(names):
            progress(done / len(names))
            found = self._entry(
                baseline / name, actual / name, old.get(name), new.get(name), context
            )
            if not found.identical:
                changed.append(name)
                total += found.count
                is_unreadable = any(each.kind == _UNREADABLE for each in found.differences)
                # These are always listed, since one of them rules out an update.
                room = 1 if is_unreadable else min(3, max(LISTED - len(listed), 0))
                for each in found.differences[:room]:
                    listed.append(
                        each._replace(position=f"{name}: {each.position}".removesuffix(": "))
                    )
                drawn, more = _plots(name, found, _PLOTS - len(plots))
                plots, unplotted = plots + drawn, unplotted + more
                if len(changed) <= _SUMMARIES:
                    summaries += [f"{name}: {line}" for line in found.summary.splitlines()]
                    diffs.append(found.diff)
        context.progress = progress
        summary = (
            [f"{len(changed):,} of {len(names):,} entries differ", *summaries] if changed else []
        )
        diff = "".join(diffs) if all(diffs) and len(diffs) == len(changed) else ""
        whole = Comparison(tuple(listed), total, "\n".join(summary), diff)
        return Evidence(changed=changed, plots=plots or None, unplotted=unplotted or None).onto(
            whole
        )

    def names(self, root: Path) -> list[str]:
        return [name for name, _ in self.entries(root, set())]

    def ignores(self, name: str) -> bool:
        paths = (name, *map(str, Path(name).parents[:-1]))
        return any(_matches(path, glob) for path in paths for glob in self.ignore)

    def replaceable(self, comparison: Comparison) -> list[str]:
        if any(difference.kind == _UNREADABLE for difference in comparison.differences):
            return []
        return list(Evidence.of(comparison).changed or ())

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        """Each file as its own comparator would."""
        shutil.copytree(source, target, symlinks=True)
        changes = set()
        for name, kind in self.entries(source, set()):
            if kind == "file":
                request = self._request(source / name, source / name, context)
                if change := request.exaggerate(copy := context.new_path(), context):
                    copy.replace(target / name)
                    changes.add(change)
        return " and ".join(sorted(changes))

    def entries(self, root: Path, used: set[str]) -> Iterator[tuple[str, str]]:
        """Each relative path that is not ignored, with what is there."""
        folders = [""]
        for folder in folders:
            for entry in os.scandir(root / folder):
                name = folder + entry.name
                if matched := [glob for glob in self.ignore if _matches(name, glob)]:
                    used.update(matched)
                elif entry.is_symlink():
                    yield name, f"link to {os.readlink(entry)}"
                elif entry.is_dir():
                    folders.append(f"{name}/")
                    yield name, "folder"
                else:
                    yield name, "file" if entry.is_file() else _SPECIAL

    def _request(self, baseline: Path, actual: Path, context: Context) -> Request:
        usual, refines_bytes = by_name(actual, context)
        kind = usual
        if mapped := mapped_type(actual, self.by_extension):
            kind, refines_bytes = mapped, False
        elif refines_bytes and "binary" in self.types and kind not in self.types:
            kind = "binary"
        takes = parameters(context.session.plugins.find(Comparator, kind, context))
        # These files were exact until their type was known, and a folder's tolerance keeps them so.
        inherited = ("encoding",) if refines_bytes else (*_TOLERANCES, "encoding")
        given = {key: getattr(self, key) for key in inherited if key in takes}
        options = {key: value for key, value in given.items() if value is not None}
        options |= self.types.get(kind, {})
        if mapped or (kind != usual and "filters" not in options):
            options["type"] = kind
        return Request.of(baseline, actual, options, context, actual)

    def _entry(
        self, baseline: Path, actual: Path, old: str | None, new: str | None, context: Context
    ) -> Comparison:
        """`old` and `new` say what is at the two paths."""
        if new == _SPECIAL:
            cure = "a pipe, a socket or a device, which cannot be compared; ignore it"
            return Comparison((Difference("", "a file", cure, _UNREADABLE),))
        if old != new:
            kind = "extra" if old is None else "missing" if new is None else "structure"
            return Comparison((Difference("", old, new, kind),))
        return self._files(baseline, actual, context) if old == "file" else Comparison()

    def _uses_other_files(self, path: Path, context: Context) -> bool:
        """Then equal bytes prove nothing."""

        def test_for_its_type() -> Callable[[Path], bool] | None:
            # A comparator that lacks its library is not needed for equal bytes.
            with contextlib.suppress(PluginError):
                kind = mapped_type(path, self.by_extension) or infer_type(path, context)
                plugin = context.session.plugins.find(Comparator, kind, context)
                return getattr(plugin, "uses_other_files", None)
            return None

        test = context.state((__name__, path.suffix), test_for_its_type)
        return bool(test and test(path))

    def _files(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        if same_bytes(baseline, actual) and not self._uses_other_files(actual, context):
            warn_of_data_elsewhere(actual, context)
            return Comparison()
        request = self._request(baseline, actual, context)
        try:
            return self._with_note(request.run(context), request)
        except PluginError:
            raise
        except SymtestError as error:
            unreadable = Difference("", f"readable as {request.type}", str(error), _UNREADABLE)
            return Comparison((unreadable,))

    def _with_note(self, found: Comparison, request: Request) -> Comparison:
        if found.identical or not (self.given and request.is_guessed) or request.type in self.types:
            return found
        note = "the folder's tolerance reaches this file only if `by_extension` names its type"
        return replace(found, summary=f"{found.summary}\n{note}".lstrip())


def _matches(name: str, glob: str) -> bool:
    glob = glob.strip().removeprefix("./").removesuffix("/")
    if "/" not in glob:
        return fnmatchcase(name.rpartition("/")[2], glob)
    return fnmatchcase(name, glob.lstrip("/")) or fnmatchcase(f"/{name}", glob)


def _plots(name: str, found: Comparison, room: int) -> tuple[list[Plot], int]:
    """Those of one file that there is room for, and how many more it has."""
    evidence = Evidence.of(found)
    plots = evidence.plots or ()
    named: list[Plot] = [{**each, "caption": f"{name}: {each['caption']}"} for each in plots[:room]]
    return named, len(plots[room:]) + (evidence.unplotted or 0)

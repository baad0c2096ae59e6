from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_comparing import OpensCompressed
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_numbers import FieldName, FieldOptions, Findings

from ._events import Tag, tags
from ._ignoring import without
from ._parsing import Chunks, read_doctype

BLOCK = 1 << 16


@dataclass(frozen=True, kw_only=True)
class Xml(FieldOptions, FileOptions, OpensCompressed, Comparator):
    ignore: tuple[str, ...] = ()
    """XPaths of elements, attributes or texts."""

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        def read(findings: Findings) -> Comparison:
            return self._compare(baseline, actual, findings, context)

        return Findings.in_passes(read, self, "text_mismatch", context, is_mixed=True)

    def _compare(
        self, baseline: Path, actual: Path, findings: Findings, context: Context
    ) -> Comparison:
        names = display(baseline), display(actual)
        old_type, old = read_doctype(self._chunks(baseline, context), names[0])
        new_type, new = read_doctype(self._chunks(actual, context), names[1])
        if self.ignore:
            old, new = self._without_ignored((old, new), names, context)
        if old_type != new_type:
            findings.differ("/ (DOCTYPE)", old_type, new_type, "doctype_mismatch")
        _Walk(findings, tags(old, names[0]), tags(new, names[1])).documents()
        return findings.comparison(context)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        return double_numbers(source, target) if self.given else ""

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, Any]:
        from symtest_comparing.noise import cure_by_position

        return cure_by_position(self, samples, context, _xpath)

    def _without_ignored(
        self, sides: Sequence[Chunks], names: Sequence[str], context: Context
    ) -> list[Chunks]:
        old, new = (without(*each, self.ignore) for each in zip(sides, names, strict=True))
        for path in self.ignore:
            if path not in old.used and path not in new.used:
                context.warn(f"ignore {path!r} matches nothing")
        if old.is_emptied and new.is_emptied:
            raise SymtestError("ignore leaves nothing to compare")
        return [iter([old.document]), iter([new.document])]

    def _chunks(self, path: Path, context: Context) -> Chunks:
        if not self.whole or self.encoding != "utf-8":
            yield from self.read_lines(path)
            return
        # As bytes, so that the document's own declaration names its encoding.
        with open(path, "rb") as file:
            while chunk := file.read(BLOCK):
                context.progress(file.tell() / (path.stat().st_size or 1))
                yield chunk


class _Walk:
    def __init__(self, findings: Findings, old: Iterator[Tag], new: Iterator[Tag]) -> None:
        self.findings = findings
        self.old = old
        self.new = new

    def documents(self) -> None:
        old, new = next(self.old), next(self.new)
        self.between_tags("/", old, new)
        self.elements("", old, new)
        # Reading to the end finds what is wrong after the root.
        self.between_tags("/", [*self.old][-1], [*self.new][-1])

    def field(self, place: str) -> FieldName:
        """The numbers whose places differ only in their indexes are one field."""
        if not self.findings.sees_all:
            return FieldName()
        return _field(re.sub(r"\[\d+\]", "", place))

    def between_tags(self, place: str, old: Tag, new: Tag) -> None:
        """Compare what came before two tags."""
        findings = self.findings
        if old.before or new.before:
            findings.texts(place, old.before, new.before, "text_mismatch", self.field(place))
            if old.spaced is not new.spaced and None not in (old.spaced, new.spaced):
                shown = (f" {tag.before}" if tag.spaced else tag.before for tag in (old, new))
                findings.differ(place, next(shown), next(shown), "space_mismatch")
            if (old.namespaces or new.namespaces) and old.before == new.before:
                self.namespaces(place, "", old, new)
        if old.instructions != new.instructions:
            left, right = ("".join(tag.instructions or ()) or None for tag in (old, new))
            position = f"{place.rstrip('/')}/processing-instruction()"
            findings.differ(position, left, right, "instruction_mismatch")

    def namespaces(self, place: str, key: str, old: Tag, new: Tag) -> None:
        """A value that reads the same names something else if its prefix does."""
        left, right = ((tag.namespaces or {}).get(key, {}) for tag in (old, new))
        for prefix in {**left, **right}:
            if left.get(prefix) != right.get(prefix):
                position = f"{place} (prefix {prefix})"
                self.findings.differ(
                    position, left.get(prefix), right.get(prefix), "namespace_mismatch"
                )

    def elements(self, path: str, old: Tag, new: Tag) -> None:
        """Compare two elements whose opening tags have just been read."""
        findings, here = self.findings, path or "/"
        if old.name != new.name:
            findings.differ(here, old.name, new.name, "tag_mismatch")
            _skip(self.old), _skip(self.new)
            return
        for name in {**old.attributes, **new.attributes}:
            left, right = old.attributes.get(name), new.attributes.get(name)
            place = f"{path}/@{_local(name)}"
            if left is None or right is None:
                findings.differ(
                    place, left, right, "extra_attribute" if left is None else "missing_attribute"
                )
            else:
                findings.texts(place, left, right, "attribute_mismatch", self.field(place))
                if (old.namespaces or new.namespaces) and left == right:
                    self.namespaces(place, name, old, new)
        children = 0
        while True:
            old, new = next(self.old), next(self.new)
            self.between_tags(here, old, new)
            if old.name is None or new.name is None:
                break
            self.elements(f"{path}/{_local(old.name)}[{old.place}]", old, new)
            children += 1
        if old.name or new.name:
            counts = (
                children + (_skip(side, 2) + 1 if tag.name else 0)
                for tag, side in ((old, self.old), (new, self.new))
            )
            findings.differ(here, next(counts), next(counts), "children_count_mismatch")


@functools.lru_cache(4096)
def _field(path: str) -> FieldName:
    """`/cell/@u`, which also answers to `/cell`, `cell`, `cell/@u`, `@u` and `u`."""
    steps = path.strip("/").split("/")
    enclosing = ["/".join(steps[:count]) for count in range(1, len(steps))]
    own = steps[-1].removeprefix("@"), steps[-1], "/".join(steps)
    return FieldName(path, (*enclosing, *(f"/{each}" for each in enclosing), *own))


def _skip(stream: Iterator[Tag], depth: int = 1) -> int:
    """Read until that many open elements have closed. Counts new children of the outermost."""
    children = 0
    while depth:
        opens = next(stream).name is not None
        children += opens and depth == 1
        depth += 1 if opens else -1
    return children


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _xpath(position: str) -> str:
    """A position counts from 0, and starts within the root element."""
    if " (" in position:
        raise SymtestError(f"{position} varies")
    if position == "/processing-instruction()":
        return f"/{position}"
    return "/*" + re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", position)

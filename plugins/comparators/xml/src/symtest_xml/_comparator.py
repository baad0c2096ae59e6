from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symtest import Comparator, Comparison, Context
from symtest_comparing.files import FileOptions
from symtest_documents import display
from symtest_numbers import Findings, NumberOptions

from ._events import Tag, tags, without

BLOCK = 1 << 16


@dataclass(frozen=True, kw_only=True)
class Xml(NumberOptions, FileOptions, Comparator):
    ignore: tuple[str, ...] = ()
    """XPaths of elements, attributes or texts."""

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        used: set[str] = set()
        walk = _Walk(
            Findings(self, "text_mismatch"),
            *(self._tags(path, used, context) for path in (baseline, actual)),
        )
        for path in self.ignore:
            if path not in used:
                context.warn(f"ignore {path!r} matches nothing")
        walk.elements("", next(walk.old), next(walk.new))
        # Reading to the end finds what is wrong after the root.
        _ = [*walk.old, *walk.new]
        return walk.findings.comparison(context)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        from symtest_comparing.noise import double_numbers

        return double_numbers(source, target) if self.given else ""

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, Any]:
        from symtest_comparing.noise import cure_by_position

        return cure_by_position(self, samples, context, _xpath)

    def _tags(self, path: Path, used: set[str], context: Context) -> Iterator[Tag]:
        chunks, name = self._chunks(path, context), display(path)
        return tags([without(chunks, name, self.ignore, used)] if self.ignore else chunks, name)

    def _chunks(self, path: Path, context: Context) -> Iterator[bytes | str]:
        if not self.whole or self.encoding != "utf-8":
            yield from self.read_lines(path)
            return
        # As bytes, so that the document's own declaration names its encoding.
        with open(path, "rb") as file:
            while chunk := file.read(BLOCK):
                context.progress(file.tell() / path.stat().st_size)
                yield chunk


class _Walk:
    def __init__(self, findings: Findings, old: Iterator[Tag], new: Iterator[Tag]) -> None:
        self.findings = findings
        self.old = old
        self.new = new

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
                findings.texts(place, left, right, "attribute_mismatch")
        children = 0
        while True:
            old, new = next(self.old), next(self.new)
            findings.texts(here, old.before, new.before, "text_mismatch")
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
    return "/*" + re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", position)

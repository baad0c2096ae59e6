"""The `pcap` comparator: frame by frame and field by field. Times are never compared."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symtest import Comparator, Comparison, Context, Difference, SymtestError, unknown

from ._files import read_frames
from ._layers import LAYERS, dissect, field_names, on_the_wire, shown, summary

_LISTED = 50


@dataclass(frozen=True, kw_only=True)
class Pcap(Comparator):
    ignore: tuple[str, ...] = ()
    """LAYER.FIELD, or a whole LAYER; several may be joined by commas."""
    ordered: bool = True

    def __post_init__(self) -> None:
        names = [name.strip() for text in self.ignore for name in text.split(",")]
        object.__setattr__(self, "ignore", tuple(names))
        for layer, dot, field in (name.partition(".") for name in names):
            if layer not in LAYERS:
                raise SymtestError(f"option 'ignore': {unknown('layer', layer, LAYERS)}")
            if dot and field not in (known := list(field_names(LAYERS[layer]))):
                raise SymtestError(f"option 'ignore': {unknown(f'{layer} field', field, known)}")

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        sides: list[Iterable[bytes]] = [read_frames(baseline), read_frames(actual)]
        if not self.ordered:
            sides = [sorted(side, key=self._identity) for side in sides]
        listed: list[Difference] = []
        total = changed = number = 0
        for number, (old, new) in enumerate(itertools.zip_longest(*sides), 1):
            found = [] if old == new else list(self._differences(f"frame {number}", old, new))
            total, changed = total + len(found), changed + bool(found)
            listed += found[: _LISTED - len(listed)]
        if not number:
            context.warn("both captures are empty")
        return Comparison(
            tuple(listed), total, f"{changed:,} of {number:,} frames differ" * bool(total)
        )

    def _differences(
        self, place: str, old: bytes | None, new: bytes | None
    ) -> Iterator[Difference]:
        if old is None or new is None:
            kind = "extra" if old is None else "missing"
            yield Difference(place, old and summary(old), new and summary(new), kind)
            return
        before, after = dissect(old), dissect(new)
        if [*map(type, before)] != [*map(type, after)]:
            yield Difference(place, summary(old), summary(new))
            return
        explained = False
        for was, now in zip(before, after, strict=True):
            for field in field_names(was):
                if on_the_wire(was, field) != on_the_wire(now, field):
                    explained = True
                    if not self._ignores(was, field):
                        position = f"{place} {type(was).__name__}.{field}"
                        yield Difference(position, shown(was, field), shown(now, field))
        if not explained:
            yield Difference(f"{place} bytes", old.hex(), new.hex())

    def _ignores(self, layer: Any, field: str) -> bool:
        name = type(layer).__name__
        return name in self.ignore or f"{name}.{field}" in self.ignore

    def _identity(self, frame: bytes) -> str:
        return repr(
            [
                on_the_wire(layer, field)
                for layer in dissect(frame)
                for field in field_names(layer)
                if not self._ignores(layer, field)
            ]
        )

"""Matching frames against the fields that an expression writes, and no others."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from symtest import Difference, SymtestError

from ._expressions import Layer, build, parse
from ._layers import LAYERS, dissect, on_the_wire, shown

# What scapy calls the layers that an ICMP error quotes.
_QUOTED = {name: f"{name}error" for name in ("IP", "TCP", "UDP", "ICMP")} | {"IPv6": "IPerror6"}


class Pattern:
    """Its first layer is the frame's outermost of that type, and the rest follow directly."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._layers = parse(text)
        # A value that no frame can hold would make `packet none` a check that cannot fail.
        if len(build(text)) > 1:
            raise SymtestError("a pattern takes one value for each field, not a list or a range")
        for packet, written in self._layers:
            single = next(iter(packet))
            packet.fields.update({name: single.getfieldval(name) for name in written})

    def matches(self, frame: bytes) -> bool:
        return next(self._differences(frame), None) is None

    def differences(self, frame: bytes) -> list[Difference]:
        return list(self._differences(frame))

    def _differences(self, frame: bytes) -> Iterator[Difference]:
        layers = dissect(frame)
        names = [type(layer).__name__ for layer in layers]
        first = type(self._layers[0].packet).__name__
        if first not in names:
            yield Difference("layer", first, "/".join(names), "missing")
            return
        actual: Any = layers[names.index(first)]
        for index, wanted in enumerate(self._layers):
            name = type(wanted.packet).__name__
            actual = _inner(actual, wanted) if index else actual
            if (found := type(actual).__name__) not in (name, _QUOTED.get(name)):
                yield Difference("layer", name, found if actual else "nothing", "missing")
                return
            for field in wanted.written:
                if on_the_wire(wanted.packet, field) != on_the_wire(actual, field):
                    yield Difference(
                        f"{name}.{field}", shown(wanted.packet, field), shown(actual, field)
                    )


def _inner(outer: Any, wanted: Layer) -> Any:
    """What a layer carries. Ports only hint at a protocol, so there the pattern decides."""
    inner, kind = outer.payload, type(wanted.packet)
    carried = b"" if not inner or type(inner) is LAYERS["Padding"] else inner.original
    if kind is LAYERS["Raw"]:
        return kind(load=carried) if carried or wanted.written else inner
    if carried and type(outer).__name__ in ("UDP", "TCP") and type(inner) is LAYERS["Raw"]:
        return dissect(carried, kind)[0]
    return inner

"""Matching frames against the fields that an expression writes, and no others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from symtest import Difference, SymtestError

from ._expressions import Layer, build, parse, refusing, stacked
from ._layers import LAYERS, dissect, on_the_wire, shown

# What scapy calls the layers that an ICMP error quotes.
_QUOTED = {name: f"{name}error" for name in ("IP", "TCP", "UDP", "ICMP")} | {"IPv6": "IPerror6"}

_PARTS = re.compile("DNSQR|DNSRR|EDNS0|IPOption|SCTPChunkParam")
"""Values of a field, and never a layer of a frame."""


class Pattern:
    """Its first layer is the frame's outermost of that type, and the rest follow directly."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._layers = parse(text)
        # A value that no frame can hold would make `packet none` a check that cannot fail.
        if len(build(text)) > 1:
            raise SymtestError("a pattern takes one value for each field, not a list or a range")
        kinds = [type(layer.packet) for layer in self._layers]
        with refusing("the pattern cannot be matched"):
            for packet, written in self._layers:
                single = next(iter(packet))
                packet.fields.update({name: single.getfieldval(name) for name in written})
            any_payload = kinds[-1] is LAYERS["Raw"] and not self._layers[-1].written
            own = bytes(stacked([layer.packet for layer in parse(text)]) / (b"?" * any_payload))
            lacking = [
                each for each in self._compare(dissect(own, kinds[0])) if each.kind == "missing"
            ]
        if lacking or LAYERS["Raw"] in kinds[:-1] or _PARTS.match(kinds[0].__name__):
            raise SymtestError("no frame can match: these layers cannot follow each other directly")

    def matches(self, frame: bytes) -> bool:
        return next(self._compare(dissect(frame)), None) is None

    def differences(self, frame: bytes) -> list[Difference]:
        return list(self._compare(dissect(frame)))

    def _compare(self, layers: list[Any]) -> Iterator[Difference]:
        leading = self._layers[0]
        # A frame with a length in place of a type has the same addresses.
        if type(layers[0]) is LAYERS["Dot3"] and type(leading.packet) is LAYERS["Ether"]:
            layers = [
                LAYERS["Ether"](dst=layers[0].dst, src=layers[0].src, type=layers[0].len)
                / layers[0].payload
            ]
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

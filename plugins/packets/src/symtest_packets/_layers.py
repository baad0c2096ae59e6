"""The protocols that expressions may name, and frames taken apart into them."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import Any

# Importing scapy warns about the host's routes, which play no part here.
logging.getLogger("scapy.runtime").setLevel(logging.ERROR)

from scapy import packet  # noqa: E402
from scapy.contrib import mpls  # noqa: E402
from scapy.layers import dns, inet, inet6, l2, sctp, vxlan  # noqa: E402
from scapy.packet import Packet, Raw  # noqa: E402

LAYERS: dict[str, Any] = {
    name: value
    for module in (l2, inet, inet6, vxlan, dns, sctp, mpls)
    for name, value in vars(module).items()
    if isinstance(value, type)
    and issubclass(value, Packet)
    and name[0] != "_"
    and value.fields_desc
} | {"Raw": Raw, "Padding": packet.Padding}


def dissect(frame: bytes, first: Any = l2.Ether) -> list[Any]:
    """Its layers, outermost first. What cannot be understood is Raw."""
    try:
        return list(first(frame).iterpayloads())
    except Exception:
        return [Raw(frame)]


def field_names(layer: Any) -> Iterator[str]:
    return (field.name for field in layer.fields_desc)


def on_the_wire(layer: Any, name: str) -> object:
    """A field's value in a form that does not depend on how it was spelt."""
    if (value := layer.getfieldval(name)) is None:
        return None
    if isinstance(value, list) and all(isinstance(item, Packet) for item in value):
        return b"".join(map(bytes, value))
    encoded = layer.get_field(name).i2m(layer, value)
    return bytes(encoded) if isinstance(encoded, Packet) else encoded


def shown(layer: Any, name: str) -> str:
    value = layer.getfieldval(name)
    if isinstance(value, int) and "sum" not in name and name != "type":
        return str(value)
    return str(layer.get_field(name).i2repr(layer, value))[:200]


def summary(frame: bytes) -> str:
    layers = dissect(frame)
    try:
        return str(layers[0].summary())
    except Exception:
        return "/".join(type(layer).__name__ for layer in layers)

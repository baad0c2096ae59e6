"""Packet expressions: scapy's notation, read from Python's syntax tree and never evaluated.

    packet = layer ("/" (layer | text))*
    layer  = NAME ["(" [text] [FIELD "=" value ","]... ")"]
    value  = number | text | "[" value... "]" | "(" value... ")" | packet
    text   = string | bytes | text "*" number

Scapy would look up host names, and fill missing addresses from the host's routes and by ARP. So
addresses must be literal, and missing ones get fixed values.
"""

from __future__ import annotations

import ast
import contextlib
import ipaddress
import itertools
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from symtest import SymtestError, unknown

from ._layers import LAYERS, field_names  # isort: skip
from scapy import fields
from scapy.layers import l2

MAX_LENGTH = 200_000
MAX_LAYERS = 32
MAX_FRAMES = 10_000
_MAX_BYTES = 65_535
_SOURCES = {
    l2.SourceMACField: "02:00:00:00:00:01",
    fields.SourceIPField: "192.0.2.1",
    fields.SourceIP6Field: "2001:db8::1",
}
_BROADCAST = "ff:ff:ff:ff:ff:ff"


class Layer(NamedTuple):
    packet: Any
    written: tuple[str, ...]


def parse(text: str) -> list[Layer]:
    if len(text) > MAX_LENGTH:
        raise SymtestError(f"a packet expression has at most {MAX_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.strip(), mode="eval")
        return _layers(tree.body)
    except (SyntaxError, ValueError) as error:
        cause = getattr(error, "msg", error)
        raise SymtestError(f"{text[:60]!r} is not a packet expression: {cause}") from None
    except (RecursionError, MemoryError):
        raise SymtestError("the packet expression is nested too deeply") from None


def build(text: str, destination: str | None = None) -> list[bytes]:
    """The frames that an expression stands for: several if a field holds a list or a range.

    An Ether layer is added if there is none, and goes to `destination` unless it says otherwise.
    """
    layers = [layer.packet for layer in parse(text)]
    if type(layers[0]).__name__ not in ("Ether", "Dot3", "Raw"):
        layers.insert(0, LAYERS["Ether"]())
    with refusing("the packet cannot be built"):
        whole = stacked(layers, destination or _BROADCAST)
        if not 0 < len(packets := list(itertools.islice(whole, MAX_FRAMES + 1))) <= MAX_FRAMES:
            raise SymtestError(f"an expression must give 1 to {MAX_FRAMES:,} packets")
        return [*map(bytes, packets)]


def stacked(layers: list[Any], destination: str = _BROADCAST) -> Any:
    whole: Any = None
    for layer in layers:
        for name in field_names(layer):
            field = _unwrapped(layer, name)
            if name not in layer.fields and layer.getfieldval(name) is None:
                for kind, value in (*_SOURCES.items(), (l2.DestMACField, destination)):
                    if isinstance(field, kind):
                        layer.setfieldval(name, value)
        whole = layer if whole is None else whole / layer
    return whole


def _layers(node: ast.expr) -> list[Layer]:
    nodes = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        nodes.append(node.right)
        node = node.left
    if len(nodes) >= MAX_LAYERS:
        raise SymtestError(f"a packet has at most {MAX_LAYERS} layers")
    return [_layer(each) for each in (node, *reversed(nodes))]


def _layer(node: ast.expr) -> Layer:
    match node:
        case ast.Name(id=name):
            return _filled(name, {})
        case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords):
            values = {str(keyword.arg): _value(keyword.value) for keyword in keywords}
            if len(values) < len(keywords):
                raise SymtestError(f"a field of {name} is given twice")
            if name in ("Raw", "Padding") and len(args) == 1 and not values:
                return _filled(name, {"load": _text(args[0])})
            if args:
                raise SymtestError(f"write the fields of {name} as NAME=VALUE")
            return _filled(name, values)
    return _filled("Raw", {"load": _text(node)})


def _filled(name: str, values: dict[str, Any]) -> Layer:
    if name not in LAYERS:
        raise SymtestError(unknown("layer", name, LAYERS))
    packet = LAYERS[name]()
    known = list(field_names(packet))
    for key in values.keys() - known:
        raise SymtestError(unknown(f"{name} field", key, known))
    # In the protocol's order, since one field may decide the type of a later one.
    for key in filter(values.__contains__, known):
        with refusing(f"{name}.{key} cannot be {values[key]!r:.60}"):
            _check(_unwrapped(packet, key), values[key])
            packet.setfieldval(key, values[key])
    return Layer(packet, tuple(filter(values.__contains__, known)))


def _check(field: Any, value: Any) -> None:
    if isinstance(value, list | tuple):
        for item in value:
            _check(getattr(field, "field", field), item)
    elif isinstance(field, fields.IPField | fields.IP6Field):
        version = 4 if isinstance(field, fields.IPField) else 6
        if not isinstance(value, str) or ipaddress.ip_interface(value).version != version:
            raise ValueError(f"expected an IPv{version} address in quotes")
    elif isinstance(field, fields.MACField) and len(field.i2m(None, value)) != 6:
        raise ValueError("expected a MAC address")
    elif (
        isinstance(field, fields._BitField) and isinstance(value, int) and value >> abs(field.size)
    ):
        raise ValueError(f"it has {abs(field.size)} bits")


def _unwrapped(packet: Any, name: str) -> Any:
    field = packet.get_field(name)
    while isinstance(
        field, fields.Emph | fields.ConditionalField | fields.MultipleTypeField | fields.MayEnd
    ):
        multiple = isinstance(field, fields.MultipleTypeField)
        field = field._find_fld_pkt_val(packet, None)[0] if multiple else field.fld
    return field


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=int(number)):
            return int(number)
        case ast.List(elts=items):
            return [*map(_value, items)]
        case ast.Tuple(elts=items):
            return (*map(_value, items),)
        case ast.Call() | ast.BinOp(op=ast.Div()):
            return stacked([layer.packet for layer in _layers(node)])
    return _text(node)


def _text(node: ast.expr) -> str | bytes:
    match node:
        case ast.Constant(value=str(text) | bytes(text)):
            return text
        case ast.BinOp(op=ast.Mult(), left=left, right=ast.Constant(value=int(times))):
            if max(len(unit := _text(left)), 1) * times > _MAX_BYTES:
                raise SymtestError(f"a repeated text has at most {_MAX_BYTES:,} bytes")
            return unit * times
    raise SymtestError(f"{ast.unparse(node)[:60]} is not a layer, a whole number, a text or a list")


@contextlib.contextmanager
def refusing(what: str) -> Iterator[None]:
    """Scapy raises errors of every type for a bad value."""
    try:
        yield
    except SymtestError:
        raise
    except Exception as error:
        raise SymtestError(f"{what}: {str(error).strip()[:200]}") from None

"""The `packet` action. Its output is one line for each frame that it took."""

from __future__ import annotations

import re
from typing import NamedTuple

from symtest import Action, Call, Context, Session, SymtestError, unknown
from symtest_documents import duration
from symtest_ports import Frame, Port, Ports, pcap_bytes

from . import _traffic
from ._expressions import build
from ._layers import summary
from ._matching import Pattern

_FILE = r'(?P<file>"[^"]+"|[^\s"(]+)'
_FORMS = {
    "send": (rf"pcap\s+{_FILE}|(?P<packet>.+)", "EXPRESSION | pcap FILE"),
    "expect": (r"(?P<packet>.+?)(\swithin\s+(?P<time>\S+))?", "EXPRESSION [within DURATION]"),
    "none": (r"((?P<packet>.+)\s)?for\s+(?P<time>\S+)", "[EXPRESSION] for DURATION"),
    "capture": (
        rf"{_FILE}\s(?P<packet>.*?)(\bcount\s+(?P<count>[1-9]\d{{0,8}})\s+within|\bfor)\s+(?P<time>\S+)",
        "FILE [EXPRESSION] (for DURATION | count N within DURATION)",
    ),
    "clear": ("", ""),
}


class _Order(NamedTuple):
    verb: str
    fixture: str
    port: int
    packet: str
    file: str
    seconds: float
    frames: int | None

    @classmethod
    def parse(cls, args: tuple[str, ...]) -> _Order:
        verb, address, *rest = *args, "", ""
        if verb not in _FORMS:
            raise SymtestError(unknown("packet verb", verb, _FORMS))
        form, usage = _FORMS[verb]
        port = re.fullmatch(r"(.+):([0-9]{1,9})", address)
        if not port or not (match := re.fullmatch(form, " ".join(rest).strip(), re.DOTALL)):
            raise SymtestError(f"usage: packet {verb} FIXTURE:PORT {usage}".strip())
        given = {key: text.strip() for key, text in match.groupdict("").items()}
        return cls(
            verb,
            port[1],
            int(port[2]),
            given.get("packet", ""),
            given.get("file", "").strip('"'),
            duration(given.get("time") or "2s"),
            int(given["count"]) if given.get("count") else None,
        )

    def carry_out(self, port: Port, context: Context) -> list[Frame]:
        match self.verb:
            case "send" if self.file:
                _traffic.send_pcap(port, context.folder / self.file)
            case "send":
                _traffic.send(port, self.packet)
            case "expect":
                return [_traffic.expect(port, self.packet, self.seconds)]
            case "none":
                _traffic.expect_none(port, self.seconds, self.packet)
            case "capture":
                frames = _traffic.capture(port, self.seconds, self.packet, self.frames)
                (context.folder / self.file).write_bytes(pcap_bytes(frames))
                return frames
            case _:
                port.clear()
        return []


class PacketAction(Action):
    verbatim_after = 2

    def validate(self, call: Call, session: Session) -> None:
        if not any("$" in arg for arg in call.args):
            order = _Order.parse(call.args)
            if order.packet:
                build(order.packet) if order.verb == "send" else Pattern(order.packet)
            if order.verb == "none" and not order.seconds:
                raise SymtestError("'for 0' gives a frame no time to arrive")

    def asserts(self, call: Call) -> bool:
        return call.args[0] in ("expect", "none")

    def run(self, context: Context, call: Call) -> None:
        order = _Order.parse(tuple(map(context.expand, call.args)))
        frames = order.carry_out(context.resource(order.fixture, Ports).port(order.port), context)
        lines = "".join(f"{summary(frame.data)}\n" for frame in frames)
        context.emit(call.text or " ".join(["packet", *call.args]), lines.encode())

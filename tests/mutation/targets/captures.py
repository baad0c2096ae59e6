"""The pcap comparator. Frames and files are packed here by hand, from their specifications."""

import struct
from typing import NamedTuple

from .. import content
from ..content import replaced, without
from ..model import Sample, target
from ..specs import compare


class Frame(NamedTuple):
    """UDP in IPv4 in Ethernet."""

    mac: int
    id: int
    ttl: int
    port: int
    payload: bytes
    padding: bytes = b"\0\0"

    def packed(self):
        udp = struct.pack("!4H", 20000, self.port, 8 + len(self.payload), 0) + self.payload
        fields = [0x4500, 20 + len(udp), self.id, 0, self.ttl << 8 | 17, 0, 0xC000, 0x0201]
        fields += [0xC000, 0x0202]
        fields[5] = -sum(fields) % 0xFFFF
        ethernet = bytes([2, 0, 0, 0, 0, self.mac, 2, 0, 0, 0, 0, 1, 8, 0])
        return ethernet + struct.pack("!10H", *fields) + udp + self.padding


def pcap(frames, time=0, order="<"):
    data = struct.pack(f"{order}IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1)
    for frame in map(Frame.packed, frames):
        data += struct.pack(f"{order}4I", time, 0, len(frame), len(frame)) + frame
    return data


def pcapng(frames, time=0, simple=False):
    def block(kind, body):
        body += bytes(-len(body) % 4)
        size = struct.pack("<I", len(body) + 12)
        return struct.pack("<I", kind) + size + body + size

    data = block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1))
    data += block(1, struct.pack("<HHI", 1, 0, 0))
    for frame in map(Frame.packed, frames):
        if simple:
            data += block(3, struct.pack("<I", len(frame)) + frame)
        else:
            data += block(6, struct.pack("<5I", 0, 0, time, len(frame), len(frame)) + frame)
    return data


def _capture(rng, render):
    """Some frames, and a function that renders them with fields of one changed."""
    frames = [
        Frame(
            rng.randint(2, 99), rng.randint(1, 9999), 64, rng.randint(21000, 21999), word.encode()
        )
        for word in content.words(rng, rng.randint(2, 3))
    ]
    at = rng.randrange(len(frames))
    return frames, lambda **fields: render(replaced(frames, at, frames[at]._replace(**fields)))


def _whole(rng, form, name, render):
    frames, new = _capture(rng, render)
    return frames, Sample(
        compare(form, name, new()),
        new(),
        significant={
            "an address": new(mac=100),
            "a TTL": new(ttl=63),
            "a port": new(port=22000),
            "a payload": new(payload=b"other"),
            "the padding": new(padding=b"\0\1"),
            "the last frame is cut short": new()[: -rng.randint(1, 20)],
            "no frame is left": render([]),
            **content.reshaped(rng, frames, "frame", render),
            **content.damaged(rng, new()),
        },
        free={"the times": render(frames, time=rng.randint(1, 2**31))},
    )


@target("pcap", every=2)
def classic(rng, form):
    frames, sample = _whole(rng, form, "a.pcap", pcap)
    sample.free["byte order"] = pcap(frames, order=">")
    return sample


@target("pcap-ng", every=2)
def next_generation(rng, form):
    frames, sample = _whole(rng, form, "a.pcapng", pcapng)
    sample.free["simple packet blocks"] = pcapng(frames, simple=True)
    return sample


@target("pcap-options", every=2)
def options(rng, form):
    frames, new = _capture(rng, pcap)
    return Sample(
        compare(form, "a.pcap", new(), ignore=["IP.id", "IP.chksum"], ordered=False),
        new(),
        significant={
            "a field beside an ignored one": new(ttl=63),
            "a frame is lost": pcap(without(frames, 0)),
            "a frame is repeated": pcap([*frames, frames[0]]),
            "one frame takes the place of another": pcap(replaced(frames, 0, frames[1])),
        },
        free={
            "an ignored field": new(id=10000),
            "the order of frames": pcap(content.reordered(rng, frames)),
        },
    )

from __future__ import annotations

import struct
from collections.abc import Iterable

from ._links import MAX_FRAME

_HEADER = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, MAX_FRAME, 1)


def pcap_bytes(frames: Iterable[tuple[bytes, float]]) -> bytes:
    """A pcap file of Ethernet frames, each given with its time."""
    return _HEADER + b"".join(
        struct.pack("<IIII", int(when), int(when % 1 * 1e6), len(data), len(data)) + data
        for data, when in frames
    )

"""Reading pcap and pcapng files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from symtest import SymtestError
from symtest_documents import display

from ._layers import LAYERS as _  # noqa: F401  isort: skip
from scapy.error import Scapy_Exception
from scapy.utils import RawPcapNgReader, RawPcapReader

_ETHERNET = 1


def read_frames(path: Path) -> Iterator[bytes]:
    """Scapy takes a cut file for a shorter one, which could hide a missing frame."""
    with open(path, "rb") as file:
        newer = file.read(4) == b"\n\r\r\n"
        file.seek(0)
        try:
            reader: Any = RawPcapReader(file)  # type: ignore[arg-type]
        except (Scapy_Exception, EOFError):
            raise SymtestError(f"{display(path)} is not a pcap or pcapng file") from None
        cut = SymtestError(f"{display(path)} is cut short or damaged")
        end = file.tell()
        while True:
            try:
                frame, facts = reader._read_packet(size=1 << 18)
            except EOFError:
                break
            except Scapy_Exception:
                raise cut from None
            if (facts.linktype if newer else reader.linktype) != _ETHERNET:
                raise SymtestError(f"{display(path)} does not hold Ethernet frames")
            if len(frame) < facts.wirelen:
                raise SymtestError(f"{display(path)} holds a frame that is cut short")
            end = file.tell()
            yield frame
        if isinstance(reader, RawPcapNgReader):
            end = _past_whole_blocks(file, end, "little" if reader.endian == "<" else "big")
        if end != path.stat().st_size:
            raise cut


def _past_whole_blocks(file: BinaryIO, position: int, order: Any) -> int:
    """Blocks of statistics may follow the last frame."""
    while file.seek(position) and len(head := file.read(8)) == 8:
        kind, length = int.from_bytes(head[:4], order), int.from_bytes(head[4:], order)
        if length < 12 or kind in (2, 3, 6):
            break
        position += length
    return position

"""What carries frames: a stream socket with a 4-byte big-endian length before each, or a NIC."""

from __future__ import annotations

import os
import socket
import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from symtest import SymtestError

MAX_FRAME = 69_632
_LONGEST_ADDRESS = 100
# From linux/if_ether.h and linux/if_packet.h.
_ALL_PROTOCOLS, _SOL_PACKET, _ADD_MEMBERSHIP, _PROMISCUOUS = 3, 263, 1, 1
_AUXDATA, _VLAN_VALID, _STATISTICS = 8, 0x10, 6


class Link(NamedTuple):
    connection: socket.socket
    encode: Callable[[bytes], bytes]
    read: Callable[[], Iterator[bytes]]
    """The frames that have arrived. Ends with BlockingIOError, or OSError if the link is down."""


def connect_unix(path: Path) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    folder = None
    try:
        if len(os.fsencode(path)) > _LONGEST_ADDRESS:
            folder = os.open(path.parent, os.O_RDONLY)
            path = Path(f"/proc/self/fd/{folder}", path.name)
        connection.connect(str(path))
    except OSError:
        connection.close()
        raise
    finally:
        if folder is not None:
            os.close(folder)
    return connection


def has_unread_output(connection: socket.socket) -> bool:
    """Whether the other end has yet to read something that was sent. Only Linux tells."""
    if sys.platform == "linux":
        import fcntl
        import termios

        return any(fcntl.ioctl(connection, termios.TIOCOUTQ, bytes(4)))
    return False


def framed_link(connection: socket.socket) -> Link:
    buffer = bytearray()

    def read() -> Iterator[bytes]:
        while data := connection.recv(1 << 18):
            buffer.extend(data)
            while len(buffer) >= 4:
                if (length := int.from_bytes(buffer[:4])) > MAX_FRAME:
                    raise OSError(f"it announced a frame of {length:,} bytes; is it length-framed?")
                if len(buffer) < 4 + length:
                    break
                yield bytes(buffer[4 : 4 + length])
                del buffer[: 4 + length]
        raise OSError("the other end closed it")

    return Link(connection, lambda frame: len(frame).to_bytes(4) + frame, read)


def interface_link(name: str) -> Link:
    if not hasattr(socket, "AF_PACKET"):
        raise SymtestError(
            f"interface {name} needs packet sockets (AF_PACKET), which only Linux has;"
            " use 'path' with a Unix socket"
        )
    try:
        index = socket.if_nametoindex(name)
        # With protocol 0 it hears nothing until it is bound to the one interface.
        connection = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0)
    except PermissionError:
        raise SymtestError(f"interface {name} needs CAP_NET_RAW; try `unshare -Urn`") from None
    except OSError:
        raise SymtestError(f"there is no network interface {name!r}") from None
    membership = struct.pack("iHH8s", index, _PROMISCUOUS, 0, b"")
    connection.setsockopt(_SOL_PACKET, _ADD_MEMBERSHIP, membership)
    connection.setsockopt(_SOL_PACKET, _AUXDATA, 1)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 24)
    connection.bind((name, _ALL_PROTOCOLS))

    def read() -> Iterator[bytes]:
        if struct.unpack("II", connection.getsockopt(_SOL_PACKET, _STATISTICS, 8))[1]:
            raise OSError("frames came faster than they could be read")
        while True:
            frame, extras, _, address = connection.recvmsg(MAX_FRAME, socket.CMSG_SPACE(20))
            if address[2] != socket.PACKET_OUTGOING:
                # The kernel takes the VLAN tag out of the frame.
                status, tag, protocol = struct.unpack("I12xHH", extras[0][2])
                vlan = struct.pack("!HH", protocol or 0x8100, tag) if status & _VLAN_VALID else b""
                yield frame[:12] + vlan + frame[12:]

    return Link(connection, bytes, read)

"""Packet ports: all that a packet action knows of a virtual machine, a socket or an interface."""

from ._links import Link, connect_unix, framed_link
from ._neighbors import check_neighbors, neighbor_mac
from ._pcap import pcap_bytes
from ._port import Frame, Port
from ._ports import Ports
from ._wire import Wire

__all__ = [
    "Frame",
    "Link",
    "Port",
    "Ports",
    "Wire",
    "check_neighbors",
    "connect_unix",
    "framed_link",
    "neighbor_mac",
    "pcap_bytes",
]

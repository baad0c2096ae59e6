"""Packet ports: all that a packet action knows of a virtual machine, a socket or an interface."""

from ._links import Link, connect_unix, framed_link
from ._pcap import pcap_bytes
from ._port import Frame, Port, Ports

__all__ = ["Frame", "Link", "Port", "Ports", "connect_unix", "framed_link", "pcap_bytes"]

"""Whether a test talked only to sockets of its own."""

import os
import re
from typing import NamedTuple

from ._syscalls import Syscall, text_of

_ADDRESS = re.compile(r"sa_family=(?P<family>\w+)(?P<rest>[^}]*)")
_LOOPBACK = re.compile(r"(::ffff:)?127\..*|0\.0\.0\.0|::1?")
_OF_THE_KERNEL = ("AF_NETLINK", "AF_UNSPEC")


class Address(NamedTuple):
    host: str
    """Empty for this machine."""
    place: str
    """A port or a path."""

    def __str__(self) -> str:
        return f"{self.host or 'localhost'}:{self.place}" if self.place.isdigit() else self.place


def addresses(call: Syscall) -> list[Address]:
    found = []
    for family, rest in _ADDRESS.findall(call.arguments):
        text = text_of(rest.partition('"')[2].partition('"')[0])
        if port := re.search(r"htons\((\d+)\)", rest) if family.startswith("AF_INET") else None:
            # The C library connects to port 0 to sort a name's addresses, and sends nothing.
            if port[1] != "0":
                found.append(Address("" if _LOOPBACK.fullmatch(text) else text, port[1]))
        elif family == "AF_UNIX" and text:
            found.append(
                Address("", f"@{text}" if "=@" in rest else os.path.join(call.paths[0], text))
            )
        elif family not in (*_OF_THE_KERNEL, "AF_UNIX"):
            found.append(Address("a network", family))
    return found

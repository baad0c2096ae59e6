"""Ports that no other test or run gets at the same time.

They lie below the range that the system hands out, so no outgoing connection takes one before its
service binds it. The lease is a UDP socket on a second number: every user's runs see it, and it
ends with the process.
"""

from __future__ import annotations

import random
import socket

from symtest import Context, SymtestError

LOOPBACK = "127.0.0.1"
_PORTS = range(10_000, 21_000)


def lease_port(context: Context) -> int:
    """A free TCP port, held until the context ends."""
    for port in random.SystemRandom().sample(_PORTS, 200):
        lease = socket.socket(type=socket.SOCK_DGRAM)
        try:
            lease.bind((LOOPBACK, port + len(_PORTS)))
            with socket.socket() as probe:
                probe.bind((LOOPBACK, port))
        except OSError:
            lease.close()
            continue
        context.defer(lease.close)
        return port
    raise SymtestError(f"found no free port from {_PORTS[0]} to {_PORTS[-1]}")

"""The service fixture of symtest, leased ports, and waiting until a process is ready."""

from ._ports import LOOPBACK, lease_port
from ._readiness import Ready, background

__all__ = ["LOOPBACK", "Ready", "background", "lease_port"]

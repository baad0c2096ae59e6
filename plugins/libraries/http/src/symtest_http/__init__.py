"""HTTP for symtest: the client, the http action, and the interface of a mock server."""

from ._client import METHODS, Request, Response, absolute, send
from ._mock import Mock, Received, Stub
from ._orders import Order

__all__ = [
    "METHODS",
    "Mock",
    "Order",
    "Received",
    "Request",
    "Response",
    "Stub",
    "absolute",
    "send",
]

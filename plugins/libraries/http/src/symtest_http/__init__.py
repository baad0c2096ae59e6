"""HTTP for symtest: the client, the http action, and the interface of a mock server."""

from ._bodies import Body, in_charset, is_plain
from ._client import METHODS, location, send
from ._messages import Request, Response
from ._mock import MAX_REQUEST, Mock, Received, Refusal, Stub
from ._orders import Order
from ._urls import absolute, spelled_like
from ._visit import latest_response

__all__ = [
    "MAX_REQUEST",
    "METHODS",
    "Body",
    "Mock",
    "Order",
    "Received",
    "Refusal",
    "Request",
    "Response",
    "Stub",
    "absolute",
    "in_charset",
    "is_plain",
    "latest_response",
    "location",
    "send",
    "spelled_like",
]

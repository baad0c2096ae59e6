"""The HTTP client of symtest, and the http action."""

from ._client import METHODS, Request, Response, absolute, send

__all__ = ["METHODS", "Request", "Response", "absolute", "send"]

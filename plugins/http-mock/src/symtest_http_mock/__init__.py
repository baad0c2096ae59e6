"""The http-mock fixture of symtest: stubs, and a log of what they received."""

from ._mock import Mock, Received, Stub
from .action import Order

__all__ = ["Mock", "Order", "Received", "Stub"]

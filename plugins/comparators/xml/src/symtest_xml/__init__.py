"""The XML comparator of symtest."""

from ._comparator import Xml

__all__ = ["Xml"]

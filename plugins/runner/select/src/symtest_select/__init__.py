"""Selects symtest tests by name, by tag and by tag expression."""

from ._expressions import parse_tags

__all__ = ["parse_tags"]

"""Selects symtest tests by name, by tag and by tag expression."""

from ._expressions import parse_tags
from .selectors import names_asked

__all__ = ["names_asked", "parse_tags"]

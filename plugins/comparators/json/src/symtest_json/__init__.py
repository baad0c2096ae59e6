"""The JSON comparator of symtest, exact or with list items paired by key."""

from ._comparator import Json

__all__ = ["Json"]

"""The Parquet, Arrow and Feather comparator of symtest."""

from ._comparator import Parquet

__all__ = ["Parquet"]

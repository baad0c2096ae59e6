"""The HDF5 comparator of symtest."""

from ._comparator import H5

__all__ = ["H5"]

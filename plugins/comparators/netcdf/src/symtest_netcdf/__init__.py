"""The NetCDF and Exodus comparator of symtest."""

from ._comparator import NetCdf

__all__ = ["NetCdf"]

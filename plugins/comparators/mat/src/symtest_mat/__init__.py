"""The comparator of symtest for MATLAB's .mat files."""

from ._comparator import Mat

__all__ = ["Mat"]

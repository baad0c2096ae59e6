"""The comparator of symtest for numpy's .npy and .npz files."""

from ._comparator import Npy

__all__ = ["Npy"]

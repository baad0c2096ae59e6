"""The VTK and Gmsh comparator of symtest."""

from ._comparator import Mesh

__all__ = ["Mesh"]

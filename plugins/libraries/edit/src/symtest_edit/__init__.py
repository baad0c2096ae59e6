"""Changes one part of a YAML or JSON spec, and leaves every other byte alone."""

from ._file import SpecFile
from ._nodes import Node

__all__ = ["Node", "SpecFile"]

"""Case files for a program that reads their entries, or makes entries of its own."""

from ._loading import Entry, load_file
from ._translate import split_command

__all__ = ["Entry", "load_file", "split_command"]

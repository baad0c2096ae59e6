"""Changing specs: what a format tells the tools, and edits that leave every other byte alone."""

from ._editor import Cure, Editor, Writer, editor_for, editors
from ._file import SpecFile
from ._nodes import Node
from ._sources import Entry, Source

__all__ = [
    "Cure",
    "Editor",
    "Entry",
    "Node",
    "Source",
    "SpecFile",
    "Writer",
    "editor_for",
    "editors",
]

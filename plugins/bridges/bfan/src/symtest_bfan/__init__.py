"""The bfan command, as a front end to symtest."""

from ._command import main

__all__ = ["main"]

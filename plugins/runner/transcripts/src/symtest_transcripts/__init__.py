"""Tests that are a shell session as a user saw it: commands, each with its output below it.

A loader reads its file as a `Page`, finds the `Typed` commands and `Given` files in it, and hands
them to `transcript`. All that it adds is a `Notation`: how it writes output down.
"""

from ._model import Given, Notation, Shell, Transcript, Typed, ends_open, transcript
from ._page import Page, Passage

__all__ = [
    "Given",
    "Notation",
    "Page",
    "Passage",
    "Shell",
    "Transcript",
    "Typed",
    "ends_open",
    "transcript",
]

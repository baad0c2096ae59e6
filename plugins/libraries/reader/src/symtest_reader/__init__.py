"""Waits for text from a terminal, a pipe or a guest's console."""

from ._escapes import ESCAPE, Decoder
from ._plain import plain_text
from ._reader import Doing, Found, Pattern, Reader, Source, awaited_pattern

__all__ = [
    "ESCAPE",
    "Decoder",
    "Doing",
    "Found",
    "Pattern",
    "Reader",
    "Source",
    "awaited_pattern",
    "plain_text",
]

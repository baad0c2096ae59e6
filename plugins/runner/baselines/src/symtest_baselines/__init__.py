"""Proposed changes to symtest baselines, and the one module that applies them."""

from ._applying import apply
from ._embedded import Embedded, EmbeddedFile
from ._endings import crash, expect_ending
from ._proposing import digest, propose, propose_entry
from ._sharers import Sharers

__all__ = [
    "Embedded",
    "EmbeddedFile",
    "Sharers",
    "apply",
    "crash",
    "digest",
    "expect_ending",
    "propose",
    "propose_entry",
]

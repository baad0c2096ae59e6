"""Proposed changes to symtest baselines, and the one module that applies them."""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

from ._embedded import Embedded, EmbeddedFile
from ._endings import crash, expect_ending
from ._proposing import digest, propose, propose_entry
from ._sharers import Sharers

if TYPE_CHECKING:
    from ._applying import apply
else:
    __getattr__ = on_first_use(__name__, apply="._applying")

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

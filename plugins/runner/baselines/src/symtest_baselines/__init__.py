"""Proposed changes to symtest baselines, and the one module that applies them."""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

from ._embedded import Embedded, EmbeddedFile
from ._endings import crash, expect_ending, note_bad_answer, unchecked_endings
from ._proposing import digest, propose, propose_entry
from ._sharers import Sharers, disagreement

if TYPE_CHECKING:
    from ._applying import apply
    from ._objections import kept_objection
    from ._splices import Splices
else:
    __getattr__ = on_first_use(
        __name__, apply="._applying", kept_objection="._objections", Splices="._splices"
    )

__all__ = [
    "Embedded",
    "EmbeddedFile",
    "Sharers",
    "Splices",
    "apply",
    "crash",
    "digest",
    "disagreement",
    "expect_ending",
    "kept_objection",
    "note_bad_answer",
    "propose",
    "propose_entry",
    "unchecked_endings",
]

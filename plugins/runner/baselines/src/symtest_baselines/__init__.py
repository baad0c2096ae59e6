"""Proposed changes to symtest baselines, and the one module that applies them."""

from ._applying import apply
from ._embedded import Embedded, EmbeddedFile
from ._proposing import digest, propose, propose_entry

__all__ = ["Embedded", "EmbeddedFile", "apply", "digest", "propose", "propose_entry"]

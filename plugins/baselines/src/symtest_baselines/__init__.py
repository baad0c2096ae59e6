"""Proposed changes to symtest baselines, and the one module that applies them."""

from ._proposing import digest, propose, propose_entry

__all__ = ["digest", "propose", "propose_entry"]

"""Filters for symtest: the standard set, and users' Filter classes."""

from ._chain import Chain, quote, split_chain

__all__ = ["Chain", "quote", "split_chain"]

"""Filters for symtest: the standard set, and users' Filter classes."""

# Released names, which now live in symtest_comparing.
from symtest_comparing import Chain, quote, split_chain

__all__ = ["Chain", "quote", "split_chain"]

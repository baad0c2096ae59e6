"""Filters for symtest: the standard set, and users' Filter classes."""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

# Released names, which now live in symtest_comparing.
if TYPE_CHECKING:
    from symtest_comparing import Chain, quote, split_chain
else:
    __getattr__ = on_first_use(
        __name__,
        Chain="symtest_comparing",
        quote="symtest_comparing",
        split_chain="symtest_comparing",
    )

__all__ = ["Chain", "quote", "split_chain"]

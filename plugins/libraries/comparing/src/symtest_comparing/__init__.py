"""What symtest's comparators and checks share: choosing a comparator, and chains of filters.

What only some runs need is in the modules `files`, `diff`, `noise`, `alignment` and `patterns`.
"""

from ._chain import Chain, CommaMinder, FilterSearch, Sorter, UsersFilter, quote, split_chain
from ._contents import is_blank, same_bytes
from ._request import (
    ExactIfStrict,
    PatternComparator,
    Request,
    TreeComparator,
    UpdateRefused,
    infer_type,
    looks_like_text,
    parse_pairs,
)
from ._tolerances import omitted_limits

__all__ = [
    "Chain",
    "CommaMinder",
    "ExactIfStrict",
    "FilterSearch",
    "PatternComparator",
    "Request",
    "Sorter",
    "TreeComparator",
    "UpdateRefused",
    "UsersFilter",
    "infer_type",
    "is_blank",
    "looks_like_text",
    "omitted_limits",
    "parse_pairs",
    "quote",
    "same_bytes",
    "split_chain",
]

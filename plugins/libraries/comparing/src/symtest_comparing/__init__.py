"""What symtest's comparators and checks share: choosing a comparator, and chains of filters.

What only some runs need is in the modules `files`, `diff`, `noise`, `alignment` and `patterns`.
"""

from ._chain import Chain, CommaMinder, FilterSearch, Sorter, UsersFilter, quote, split_chain
from ._choosing import OpensCompressed, RefinesBytes, by_name, infer_type
from ._contents import is_blank, looks_like_text, same_bytes
from ._elsewhere import mind_data_elsewhere, note_compared
from ._packing import is_packed, refuse_bomb
from ._request import (
    ExactIfStrict,
    PatternComparator,
    Request,
    TreeComparator,
    UpdateRefused,
    called,
    parse_pairs,
)
from ._tolerances import omitted_limits
from ._types import SETTINGS, mapped_type

__all__ = [
    "SETTINGS",
    "Chain",
    "CommaMinder",
    "ExactIfStrict",
    "FilterSearch",
    "OpensCompressed",
    "PatternComparator",
    "RefinesBytes",
    "Request",
    "Sorter",
    "TreeComparator",
    "UpdateRefused",
    "UsersFilter",
    "by_name",
    "called",
    "infer_type",
    "is_blank",
    "is_packed",
    "looks_like_text",
    "mapped_type",
    "mind_data_elsewhere",
    "note_compared",
    "omitted_limits",
    "parse_pairs",
    "quote",
    "refuse_bomb",
    "same_bytes",
    "split_chain",
]

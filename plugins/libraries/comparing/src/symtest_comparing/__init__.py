"""What symtest's comparators and checks share: choosing a comparator, and chains of filters.

What only some runs need is in the modules `files`, `diff`, `noise`, `alignment` and `patterns`.
"""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

from ._chain import Chain, CommaMinder, FilterSearch, Sorter, UsersFilter, quote, split_chain

if TYPE_CHECKING:
    from ._choosing import OpensCompressed, RefinesBytes, by_name, infer_type
    from ._contents import is_blank, looks_like_text, same_bytes
    from ._elsewhere import note_compared, warn_of_data_elsewhere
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
else:
    __getattr__ = on_first_use(
        __name__,
        ExactIfStrict="._request",
        OpensCompressed="._choosing",
        PatternComparator="._request",
        RefinesBytes="._choosing",
        Request="._request",
        SETTINGS="._types",
        TreeComparator="._request",
        UpdateRefused="._request",
        by_name="._choosing",
        called="._request",
        infer_type="._choosing",
        is_blank="._contents",
        is_packed="._packing",
        looks_like_text="._contents",
        mapped_type="._types",
        warn_of_data_elsewhere="._elsewhere",
        note_compared="._elsewhere",
        omitted_limits="._tolerances",
        parse_pairs="._request",
        refuse_bomb="._packing",
        same_bytes="._contents",
    )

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
    "note_compared",
    "omitted_limits",
    "parse_pairs",
    "quote",
    "refuse_bomb",
    "same_bytes",
    "split_chain",
    "warn_of_data_elsewhere",
]

"""symtest-cli's comparator classes. New code should subclass `symtest.Comparator`."""

from symtest_compat.comparators import (
    BaseComparator,
    ChannelData,
    ComparatorBase,
    CompareContext,
    ExtractorComparator,
    FileComparator,
)
from symtest_compat.factory import ComparatorFactory
from symtest_compat.results import ChannelResult, ComparisonResult, Difference

__all__ = [
    "BaseComparator",
    "ChannelData",
    "ChannelResult",
    "ComparatorBase",
    "ComparatorFactory",
    "CompareContext",
    "ComparisonResult",
    "Difference",
    "ExtractorComparator",
    "FileComparator",
]

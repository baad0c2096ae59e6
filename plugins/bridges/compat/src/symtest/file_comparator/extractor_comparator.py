from symtest_compat.comparators import ChannelData, ExtractorComparator

__all__ = ["ChannelData", "ExtractorComparator"]

from symtest_compat.results import ChannelResult, ComparisonResult, Difference

__all__ = ["ChannelResult", "ComparisonResult", "Difference"]

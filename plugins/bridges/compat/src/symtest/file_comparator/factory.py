from symtest_compat.factory import ComparatorFactory

__all__ = ["ComparatorFactory"]

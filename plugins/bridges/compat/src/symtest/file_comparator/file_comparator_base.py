from symtest_compat.comparators import FileComparator

__all__ = ["FileComparator"]

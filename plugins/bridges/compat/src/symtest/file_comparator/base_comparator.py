from symtest_compat.comparators import BaseComparator, ComparatorBase, CompareContext

__all__ = ["BaseComparator", "ComparatorBase", "CompareContext"]

from symtest_compat.base_runners import ParallelRunner

__all__ = ["ParallelRunner"]

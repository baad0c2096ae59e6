from symtest_compat.runners import ParallelJSONRunner

__all__ = ["ParallelJSONRunner"]

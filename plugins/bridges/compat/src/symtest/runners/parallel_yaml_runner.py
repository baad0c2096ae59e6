from symtest_compat.runners import ParallelYAMLRunner

__all__ = ["ParallelYAMLRunner"]

from symtest_compat.runners import YAMLRunner

__all__ = ["YAMLRunner"]

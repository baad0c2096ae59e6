from symtest_compat.runners import JSONRunner

__all__ = ["JSONRunner"]

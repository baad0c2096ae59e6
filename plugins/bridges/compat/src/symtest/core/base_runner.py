from symtest_compat.base_runners import BaseRunner

__all__ = ["BaseRunner"]

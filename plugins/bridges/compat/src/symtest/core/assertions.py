from symtest_compat.assertions import Assertions, ValidationError

__all__ = ["Assertions", "ValidationError"]

from symtest_compat.cases import TestCase, TestStep

__all__ = ["TestCase", "TestStep"]

"""symtest-cli's base classes. The kernel is `symtest` itself."""

from symtest_compat.assertions import Assertions
from symtest_compat.base_runners import BaseRunner, ParallelRunner
from symtest_compat.cases import TestCase

__all__ = ["Assertions", "BaseRunner", "ParallelRunner", "TestCase"]

"""symtest-cli's runner classes. New code should use `symtest.api`."""

from symtest_compat.runners import JSONRunner, ParallelJSONRunner, ParallelYAMLRunner, YAMLRunner

__all__ = ["JSONRunner", "ParallelJSONRunner", "ParallelYAMLRunner", "YAMLRunner"]

"""symtest-cli's reports. New code should give `symtest.api.run` a report's option."""

from symtest_compat.junit import write_junit_xml

__all__ = ["write_junit_xml"]

from symtest_compat.junit import write_junit_xml

__all__ = ["write_junit_xml"]

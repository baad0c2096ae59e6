"""Where symtest 0.1.0 kept these names. A pickled `TestCase` still points here."""

from .assertions import Assertions
from .cases import TestCase
from .junit import write_junit_xml
from .logs import get_logger, setup_console_logging

__all__ = ["Assertions", "TestCase", "get_logger", "setup_console_logging", "write_junit_xml"]

"""symtest-cli's logging. Importing it lets every record reach a handler on the `symtest` logger."""

import logging

from symtest_compat.logs import get_logger, setup_console_logging

__all__ = ["get_logger", "setup_console_logging"]

if get_logger().level == logging.NOTSET:
    get_logger().setLevel(logging.DEBUG)

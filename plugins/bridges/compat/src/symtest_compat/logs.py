"""The `symtest` logger, and what a runner tells it."""

from __future__ import annotations

import logging

from symtest import Report, Reporter, Result, Session
from symtest_explain import explain_text, printable, summary


def get_logger(name: str = "symtest") -> logging.Logger:
    return logging.getLogger(name if name.partition(".")[0] == "symtest" else f"symtest.{name}")


def setup_console_logging(level: int | str = logging.INFO) -> None:
    logger = get_logger()
    # A FileHandler is a StreamHandler too, but no console.
    console = next((each for each in logger.handlers if type(each) is logging.StreamHandler), None)
    console = console or logging.StreamHandler()
    console.setLevel(level)
    logger.addHandler(console)
    if logger.level == logging.NOTSET or logger.level > console.level:
        logger.setLevel(level)


class Progress(Reporter):
    """Verdicts are INFO, since Python prints a WARNING even if nobody has set up logging."""

    def case_finished(self, result: Result) -> None:
        logger, name = get_logger(), printable(result.case.name)
        logger.info("%s: %s (%.2f s)", result.status, name, result.duration)
        if result.status.fails_run and logger.isEnabledFor(logging.INFO):
            logger.info("%s", explain_text(result))

    def finish(self, session: Session, report: Report) -> None:
        get_logger().info("%s", summary(report))

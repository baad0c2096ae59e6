"""The smaller names that symtest-cli exports."""

from __future__ import annotations

import logging
import os
import re
import time
from collections.abc import Container, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from symtest import Context, Session, Status, SymtestError
from symtest_comparing import Request
from symtest_explain import difference_lines, write_report
from symtest_flags import set_flags
from symtest_junit import Row, render


@dataclass
class TestCase:
    """A flat case as a value: `to_dict` gives an entry for a case file."""

    __test__ = False

    name: str
    command: str = ""
    args: list[str] = field(default_factory=list)
    expected: dict[str, Any] = field(default_factory=dict)
    description: str = ""
    timeout: float | None = None
    resources: dict[str, Any] | None = None
    steps: list[Any] | None = None
    tags: list[str] = field(default_factory=list)
    retry_count: int = 0
    expected_failure: bool = False
    xfail_reason: str = ""
    xfail_quiet: bool = False
    depends_on: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


def _require(holds: object, message: str, cause: str) -> bool:
    if not holds:
        raise AssertionError(f"{message} {cause}".strip())
    return True


class Assertions:
    """Each returns True or raises AssertionError."""

    @staticmethod
    def equals(actual: object, expected: object, message: str = "") -> bool:
        return _require(actual == expected, message, f"expected {expected!r}, got {actual!r}")

    return_code_equals = equals

    @staticmethod
    def contains(container: Container[Any], item: object, message: str = "") -> bool:
        return _require(item in container, message, f"{item!r} is missing")

    @staticmethod
    def matches(text: str, pattern: str, message: str = "") -> bool:
        return _require(re.search(pattern, text), message, f"nothing matches {pattern}")

    @staticmethod
    def compare_files(
        actual_path: str,
        baseline_path: str,
        file_type: str | None = None,
        workspace: str | None = None,
        *,
        error_analysis: bool = False,
        **options: Any,
    ) -> bool:
        with Session() as session:
            session.workspace = Path(os.path.abspath(workspace or "."))
            set_flags(session, error_analysis=error_analysis)
            baseline, actual = session.workspace / baseline_path, session.workspace / actual_path
            with Context(session) as context:
                try:
                    found = Request.of(
                        baseline, actual, options | {"type": file_type}, context, actual
                    ).run(context)
                except SymtestError as error:
                    raise AssertionError(str(error)) from None
        lines = "".join(f"\n{line.text}" for line in difference_lines(found))
        return _require(found.identical, "", f"{actual_path} differs from {baseline_path}{lines}")


def get_logger(name: str = "symtest") -> logging.Logger:
    return logging.getLogger(name if name.partition(".")[0] == "symtest" else f"symtest.{name}")


def setup_console_logging(level: int = logging.INFO) -> None:
    logger = get_logger()
    logger.setLevel(level)
    if not logger.handlers:
        logger.addHandler(logging.StreamHandler())


def write_junit_xml(
    results: Mapping[str, Any],
    filepath: str | os.PathLike[str],
    suite_name: str | None = None,
    classname: str | None = None,
) -> None:
    name = suite_name or "symtest"
    rows = [
        Row(
            detail["name"],
            classname or name,
            detail.get("duration") or 0,
            Status.ERROR
            if detail["status"] == "failed" and detail.get("failure_kind") == "execution_error"
            else Status(detail["status"]),
            detail.get("message") or "",
            detail.get("failure_kind") or "",
            stdout=detail.get("output") or "",
        )
        for detail in results["details"]
    ]
    write_report(Path(filepath), render(name, rows, time.time(), sum(row.seconds for row in rows)))

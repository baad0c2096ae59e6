"""symtest-cli's checks, for a test that is written in Python."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Any

from symtest import NOTHING, Comparison, Context, Session, SymtestError
from symtest_comparing import Request
from symtest_explain import Evidence, difference_lines
from symtest_flags import set_flags

from .results import from_comparison

_WORST = ("max_abs_error", "max_abs_error_at", "max_rel_error", "max_rel_error_at")


class ValidationError(AssertionError):
    def __init__(
        self,
        message: str = "",
        failure_kind: str = "",
        compare_failures: Iterable[Mapping[str, Any]] | None = None,
        baseline_updated: Iterable[str] | None = None,
        assertion_results: Iterable[Mapping[str, Any]] | None = None,
    ) -> None:
        super().__init__(message)
        self.failure_kind = failure_kind
        self.compare_failures = list(compare_failures or ())
        self.baseline_updated = list(baseline_updated or ())
        self.assertion_results = list(assertion_results or ())


class _Match(dict[str, Any]):
    """symtest-cli's account of files that match. It equals True, which symtest 0.1.0 returned."""

    def __eq__(self, other: object) -> bool:
        return other is True or super().__eq__(other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other


def _require(holds: object, message: str, cause: str) -> bool:
    if not holds:
        raise AssertionError(f"{message} {cause}".strip())
    return True


class Assertions:
    """Each returns a true value or raises AssertionError."""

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
        actual_path: str | None,
        baseline_path: str | None,
        file_type: str | None = None,
        workspace: str | None = None,
        *,
        error_analysis: bool = False,
        **options: Any,
    ) -> dict[str, Any]:
        """A comparator that needs no files, such as an extractor, may be given None for each."""
        asked = {
            "actual": actual_path,
            "baseline": baseline_path,
            "type": file_type,
            "comparator_kwargs": options,
        }
        with Session() as session:
            session.workspace = Path(os.path.abspath(workspace or "."))
            set_flags(session, error_analysis=error_analysis)
            baseline, actual = (
                session.workspace / path if path else NOTHING
                for path in (baseline_path, actual_path)
            )
            with Context(session) as context:
                try:
                    found = Request.of(
                        baseline, actual, options | {"type": file_type}, context, actual
                    ).run(context)
                except SymtestError as error:
                    account = _account(Comparison(), asked) | {"identical": False}
                    account["error"] = str(error)
                    raise ValidationError(str(error), "file_compare", [account]) from None
        account = _account(found, asked)
        if not found.identical:
            lines = "".join(f"\n{line.text}" for line in difference_lines(found))
            message = f"{actual_path} differs from {baseline_path}{lines}"
            raise ValidationError(message, "file_compare", [account])
        return _Match(account)


def _account(found: Comparison, asked: Mapping[str, Any]) -> dict[str, Any]:
    evidence, result = Evidence.of(found), from_comparison(found, None, None).to_dict()
    worst = {name: (evidence.error_stats or {}).get(name) for name in _WORST}
    shared = ("identical", "error", "differences", "error_stats", "command_output", "channels")
    return {
        **asked,
        **{name: result[name] for name in shared},
        "type": evidence.type or asked["type"],
        "diff_summary": {"total_differences": found.count, **worst},
    }

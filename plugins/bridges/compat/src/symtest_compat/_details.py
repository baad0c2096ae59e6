"""`runner.results`: the data of the JSON report, with what symtest-cli's callers also expect."""

from __future__ import annotations

from typing import Any

from symtest import Report, Result, Session
from symtest_explain import Written
from symtest_report_json import as_data

from ._mappings import by_channel


def results_of(report: Report, session: Session) -> dict[str, Any]:
    results = as_data(report, session)
    for result, detail in zip(report.results, results["details"], strict=True):
        written = Written.of(result.case)
        count = sum(step.name != "expected" for step in result.case.steps)
        if (number := detail["failed_step"]) and number <= count:
            detail["message"] = f"Failed at step {number}/{count}: {detail['message']}"
        if result.case.expected_failure is not None:
            detail["xfail_quiet"] = written.xfail_quiet
        for comparison in detail["compare_failures"]:
            comparison["identical"] = False
            if channels := comparison["channels"]:
                comparison["error_stats"] = by_channel(channels, comparison["error_stats"])
    return results


def detail_of(result: Result, session: Session) -> dict[str, Any]:
    report = Report("", 1, (result,), result.started, result.duration)
    detail: dict[str, Any] = results_of(report, session)["details"][0]
    return detail

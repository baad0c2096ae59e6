"""The JSON reporter of symtest, in the shape that symtest-cli prints."""

from __future__ import annotations

import json
from typing import Any

from symtest import Comparison, Outcome, Report, Reporter, Result, Session, Status, StepResult
from symtest_explain import Evidence, Written, rerun_command, strict
from symtest_flags import Change, Flags, Usage, fact_of, is_unchanged

__all__ = ["JsonReport", "as_data"]

_LISTED = 50
_OUTPUT_CHARACTERS = 20_000
_HINTS = {
    "file_compare": ("update_baseline", "if the change is intended, accept it"),
    "timeout": ("increase_timeout", "the command did not end in time"),
    "output_contains": ("update_expected", "the output is not as expected"),
    "output_matches": ("update_expected", "the output is not as expected"),
    "return_code": ("update_expected", "the exit code is not as expected"),
}


class JsonReport(Reporter):
    def finish(self, session: Session, report: Report) -> None:
        if Flags.of(session).output_format == "json":
            text = json.dumps(as_data(report, session), indent=2)
            # GitHub's runner obeys `##[command]` anywhere in a line. JSON reads both alike.
            print(text.replace("##[", r"##\u005b"))


def as_data(report: Report, session: Session) -> dict[str, Any]:
    return {
        "total": report.planned,
        "passed": report.count(Status.PASSED),
        "failed": sum(result.status.fails_run for result in report.results),
        "xfailed": report.count(Status.XFAILED),
        "xpassed": report.count(Status.XPASSED),
        "unchanged": sum(map(is_unchanged, report.results)),
        "updated": sum(bool(result.updated) for result in report.results),
        "error_analysis_all": Flags.of(session).error_analysis_all,
        "errors": list(map(str, report.errors)),
        "details": [strict(_detail(result, session)) for result in report.results],
    }


def _status(status: Status) -> str:
    return "failed" if status is Status.ERROR else status.value


def _detail(result: Result, session: Session) -> dict[str, Any]:
    case = result.case
    outcomes = [outcome for step in result.steps for outcome in step.outcomes]
    failed = next((step for step in result.steps if step.status.fails_run), None)
    if not result.failures:
        failed = None
    retried = max(result.steps, key=lambda step: len(step.attempts), default=None)
    attempts = retried.attempts if retried else ()
    stepped = Written.of(case).stepped
    kind = _kind(result, outcomes)
    detail = {
        "name": case.name,
        "key": session.key(case),
        "location": str(case.location),
        "description": case.description,
        "tags": case.tags,
        "expected": Written.of(case).expected,
        "command": " -> ".join(o.output.command for o in outcomes if o.output and o.call.text),
        "status": _status(result.status),
        "message": result.message,
        "duration": result.duration,
        "cpu_seconds": Usage.of(result).cpu_seconds,
        "peak_memory_mb": Usage.of(result).peak_memory_mb,
        "failure_kind": kind,
        **_output(result, failed),
        "attempts": len(attempts),
        "flaky": result.flaky,
        "attempt_history": [
            attempt._asdict() | {"attempt": number, "status": _status(attempt.status)}
            for number, attempt in enumerate(attempts, 1)
        ],
        "step_results": [_step(*each) for each in enumerate(_listed_steps(result), 1)]
        if stepped
        else [],
        "failed_step": result.steps.index(failed) + 1 if failed and stepped else None,
        "assertion_results": [_assertion(o, result, session) for o in outcomes if o.call.check],
        "compare_failures": [
            _comparison(outcome, outcome.comparison, session)
            for outcome in outcomes
            if outcome.comparison and outcome.failure in result.failures
        ],
        "baseline_updated": result.updated,
        "warnings": list(map(str, result.warnings)),
        "next_action_hint": _hint(result, kind, session),
    }
    if change := fact_of(result, Change):
        detail |= {"unchanged": change.why_it_ran is None, "ran_because": change.why_it_ran}
    if case.expected_failure is not None:
        detail["xfail_reason"] = case.expected_failure
    return detail


def _kind(result: Result, outcomes: list[Outcome]) -> str | None:
    if not result.failures:
        return None
    first = result.failures[0]
    compared = any(outcome.failure == first and outcome.comparison for outcome in outcomes)
    return "file_compare" if compared else first.kind


def _output(result: Result, failed: StepResult | None) -> dict[str, Any]:
    def outputs(*steps: StepResult) -> list[Any]:
        return [o.output for step in steps for o in step.outcomes if o.output and o.call.text]

    shown = (outputs(failed) if failed else []) or outputs(*result.steps)
    return {
        "output": _text([text for each in shown for text in (each.stdout, each.stderr)]),
        "stdout": _text([each.stdout for each in shown]),
        "stderr": _text([each.stderr for each in shown]),
        "return_code": shown[-1].exit_code if shown else None,
    }


def _text(parts: list[str]) -> str:
    text = "".join(parts).replace("\r\n", "\n").replace("\r", "\n")
    if len(text) <= _OUTPUT_CHARACTERS or sum(map(bool, parts)) == 1:
        return text
    head = _OUTPUT_CHARACTERS // 3
    return f"{text[:head]}\n[... cut ...]\n{text[head - _OUTPUT_CHARACTERS :]}"


def _listed_steps(result: Result) -> list[StepResult]:
    """A case's closing checks count as a step only when they fail."""
    closing = Written.of(result.case).expected and result.steps[-1:]
    return [
        step
        for step in result.steps
        if not (closing and step.name == "expected" and step.status is Status.PASSED)
    ]


def _step(number: int, step: StepResult) -> dict[str, Any]:
    return {
        "step": number,
        "name": step.name,
        "status": _status(step.status),
        "message": step.attempts[-1].message if step.attempts else "",
        "duration": step.duration,
        "command": " -> ".join(o.output.command for o in step.outcomes if o.output),
    } | ({"resumed": True} if step.resumed else {})


def _assertion(outcome: Outcome, result: Result, session: Session) -> dict[str, Any]:
    failure = outcome.failure if outcome.failure in result.failures else None
    assertion = {
        "assertion": outcome.call.check,
        "passed": failure is None,
        "message": failure.message if failure else "",
        "text": outcome.call.args[0] if outcome.call.args else outcome.call.text,
    }
    if outcome.comparison and Flags.of(session).error_analysis_all:
        assertion["error_stats"] = Evidence.of(outcome.comparison).error_stats
    return assertion


def _comparison(outcome: Outcome, comparison: Comparison, session: Session) -> dict[str, Any]:
    evidence = Evidence.of(comparison)
    statistics = evidence.error_stats or {}
    analysed = Flags.of(session).analyses_errors
    worst = ("max_abs_error", "max_abs_error_at", "max_rel_error", "max_rel_error_at")
    return {
        "actual": evidence.actual,
        "baseline": evidence.baseline,
        "type": evidence.type,
        "command_output": evidence.command_output,
        "error": outcome.failure.message if outcome.failure and comparison.identical else None,
        "differences": [
            {"position": position, "expected": expected, "actual": actual, "diff_type": kind}
            for position, expected, actual, kind in comparison.differences[:_LISTED]
        ],
        "diff_summary": {"total_differences": comparison.count}
        | {key: statistics.get(key) for key in worst},
        "error_stats": (statistics or None) if analysed else None,
        "channels": evidence.channels or [],
    }


def _hint(result: Result, kind: str | None, session: Session) -> dict[str, str] | None:
    if not result.status.fails_run:
        return None
    action, reason = _HINTS.get(kind or "", ("investigate", result.message))
    command = rerun_command(result.case, session)
    if action == "update_baseline" and not result.proposals:
        action, reason = "investigate", result.message
    flag = " --update-baseline" if action == "update_baseline" else ""
    return {"action": action, "command": command + flag, "reason": reason}

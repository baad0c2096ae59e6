"""bfan's views and files, as reporters."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from symtest import Case, Report, Reporter, Result, Session, remove
from symtest_documents import read_document
from symtest_explain import explain_text, printable, strict, write_report
from symtest_flags import Flags
from symtest_junit import element, serialize
from symtest_secrets import shown


def _suite(case: Case) -> str:
    return Path(case.source).suffix[1:]


def _step_lines(result: Result) -> Iterator[str]:
    for step in result.steps:
        yield f"{step.name}: {step.status} ({step.duration:.2f} s)"


class Steps(Reporter):
    """What the compact view adds to the summary."""

    def case_finished(self, result: Result) -> None:
        print(
            printable(result.case.name),
            *(f"  {printable(line)}" for line in _step_lines(result)),
            sep="\n",
        )


class Diffs(Reporter):
    def case_finished(self, result: Result) -> None:
        for outcome in (outcome for step in result.steps for outcome in step.outcomes):
            if outcome.failure:
                found = outcome.comparison
                text = f"{outcome.failure.location}: {outcome.failure.message}\n"
                text += (found.diff or found.summary) if found else ""
                print(*map(printable, text.expandtabs().removesuffix("\n").split("\n")), sep="\n")


class Lists(Reporter):
    def __init__(self, *, clear_passed: bool) -> None:
        self._clear_passed = clear_passed

    def case_finished(self, result: Result) -> None:
        if self._clear_passed and not result.status.fails_run:
            remove(Path(result.case.source, "result"))

    def finish(self, session: Session, report: Report) -> None:
        for name, failed in (("passed_list.txt", False), ("failed_list.txt", True)):
            names = (
                result.case.name for result in report.results if result.status.fails_run == failed
            )
            write_report(
                session.workspace / name, os.fsencode("".join(f"{each}\n" for each in names))
            )


class JsonEvents(Reporter):
    def start(self, session: Session, cases: Sequence[Case]) -> None:
        given = {os.path.abspath(path): path for path in Flags.of(session).paths}
        for case in cases:
            test = Path(case.source)
            root = next(
                (str(folder) for folder in (test, *test.parents) if str(folder) in given), None
            )
            path = (
                given[root]
                if root == str(test)
                else os.path.join(given[root], test.relative_to(root))
                if root
                else case.id
            )
            spec = shown(strict(read_document(test / "def.yaml")), session)
            self._say("addTest", testName={"path": path, "ydef": spec})

    def case_started(self, case: Case) -> None:
        self._say("startTest", testName=case.name, suite=_suite(case))

    def case_finished(self, result: Result) -> None:
        for failure in result.failures:
            self._say("error", msg=f"{failure.location}: {failure.message}")
        case, passed = result.case, not result.status.fails_run
        self._say(
            "endTest",
            testName=case.name,
            suite=_suite(case),
            status=passed,
            testTime=result.duration,
        )

    def finish(self, session: Session, report: Report) -> None:
        self._say("finish", status=report.ok, testTime=report.duration)

    @staticmethod
    def _say(event: str, **fields: object) -> None:
        print(json.dumps({"event": event, **fields}), flush=True)


class Xml(Reporter):
    def __init__(self, name: str, arch: str | None) -> None:
        self._file = f"{name}.{arch}.xml" if arch else f"{name}.xml"
        self._arch = arch or ""

    def finish(self, session: Session, report: Report) -> None:
        suites: dict[str, list[Result]] = {}
        for result in report.results:
            suites.setdefault(_suite(result.case), []).append(result)
        root = element(None, "testsuites")
        for name, results in suites.items():
            suite = element(
                root,
                "testsuite",
                name=f"{name}.{self._arch}",
                tests=str(len(results)),
                failures=str(sum(result.status.fails_run for result in results)),
                time=f"{sum(result.duration for result in results):.3f}",
            )
            for result in results:
                case = element(
                    suite,
                    "testcase",
                    name=result.case.name,
                    classname=result.case.name,
                    time=f"{result.duration:.3f}",
                )
                element(case, "system-out", "\n".join(_step_lines(result)))
                if result.status.fails_run:
                    element(case, "failure", explain_text(result), message=result.message)
        # Otherwise a CI server would show an interrupted run as green.
        for error in report.errors:
            case = element(
                element(root, "testsuite", name="(run)", tests="1"), "testcase", name="(run)"
            )
            element(case, "failure", message=str(error))
        write_report(session.workspace / self._file, serialize(root))

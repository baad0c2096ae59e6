"""The JUnit XML reporter of symtest."""

from __future__ import annotations

import os
import re
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from symtest import Report, Reporter, Result, Session, Status
from symtest_explain import explain_text, report_path, rerun_command, write_report
from symtest_run import distinct_name, key_parts

if TYPE_CHECKING:
    from lxml.etree import _Element

__all__ = ["JUnit", "Row", "element", "render", "serialize"]

_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_MARKS = {
    Status.FAILED: "failure",
    Status.XPASSED: "failure",
    Status.TIMEOUT: "error",
    Status.ERROR: "error",
    Status.SKIPPED: "skipped",
    Status.XFAILED: "skipped",
}


class Row(NamedTuple):
    """One `testcase`."""

    name: str
    classname: str
    seconds: float
    status: Status
    message: str = ""
    kind: str = ""
    explanation: str = ""
    stdout: str = ""
    stderr: str = ""


class JUnit(Reporter):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--junit-xml", metavar="FILE", help="write a JUnit report")

    def finish(self, session: Session, report: Report) -> None:
        if path := report_path(session, "junit_xml"):
            rows = _test_rows(report.results, session)
            # Otherwise a CI server would show an interrupted run as green.
            rows += [Row("(run)", report.name, 0, Status.ERROR, str(e)) for e in report.errors]
            write_report(
                path, render(report.name, _numbered(rows), report.started, report.duration)
            )


def _identity(row: Row) -> tuple[str, str]:
    """What a CI server knows a test by. It shows only one of two tests that share it."""
    return _writable(row.classname), _writable(row.name)


def _test_rows(results: Sequence[Result], session: Session) -> list[Row]:
    """A classname keeps its suffix only where it must, as for one name in x.json and x.yaml."""
    sources = [key_parts(session.key(result.case))[0] for result in results]
    rows = [_row(result, source, session) for result, source in zip(results, sources, strict=True)]
    users = defaultdict(set)
    for row, source in zip(rows, sources, strict=True):
        users[_identity(row)].add(source)
    return [
        row._replace(classname=source) if len(users[_identity(row)]) > 1 else row
        for row, source in zip(rows, sources, strict=True)
    ]


def _numbered(rows: Sequence[Row]) -> list[Row]:
    """Rows that are still alike, such as those of `--repeat`, become `NAME (2)` and so on."""
    taken = set(map(_identity, rows))
    counts: Counter[tuple[str, str]] = Counter()
    numbered = []
    for row in rows:
        identity, renamed = _identity(row), row
        if not counts[identity]:
            counts[identity] = 1
        else:
            while _identity(renamed) in taken:
                counts[identity] += 1
                renamed = row._replace(name=f"{row.name} ({counts[identity]})")
            taken.add(_identity(renamed))
        numbered.append(renamed)
    return numbered


def _row(result: Result, source: str, session: Session) -> Row:
    case = result.case
    outputs = [o.output for s in result.steps for o in s.outcomes if o.output and o.call.text]
    expected = result.status is Status.XFAILED
    return Row(
        distinct_name(case),
        os.path.splitext(source)[0],
        result.duration,
        result.status,
        f"expected failure: {case.expected_failure or result.message}"
        if expected
        else result.message,
        result.failures[0].kind if result.failures else "",
        _explanation(result, session),
        "".join(output.stdout for output in outputs),
        "".join(output.stderr for output in outputs),
    )


def _explanation(result: Result, session: Session) -> str:
    if result.status.fails_run or result.status is Status.SKIPPED:
        return explain_text(result, rerun_command(result.case, session, stored=True))
    return ""


def render(name: str, rows: Sequence[Row], started: float, seconds: float) -> bytes:
    import platform

    marks = [_MARKS.get(row.status) for row in rows]
    totals = {
        "tests": str(len(rows)),
        "failures": str(marks.count("failure")),
        "errors": str(marks.count("error")),
        "time": f"{seconds:.3f}",
    }
    suite = element(
        root := element(None, "testsuites", "", **totals),
        "testsuite",
        name=name,
        **totals,
        skipped=str(marks.count("skipped")),
        timestamp=time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(started)),
        hostname=platform.node(),
    )
    for row, mark in zip(rows, marks, strict=True):
        case = element(
            suite, "testcase", name=row.name, classname=row.classname, time=f"{row.seconds:.3f}"
        )
        if mark:
            kind = {} if mark == "skipped" else {"type": row.kind or row.status.value}
            element(case, mark, row.explanation, message=row.message, **kind)
        for tag, text in (("system-out", row.stdout), ("system-err", row.stderr)):
            if text:
                element(case, tag, text)
    return serialize(root)


def element(parent: _Element | None, tag: str, text: str = "", /, **attributes: str) -> _Element:
    """A new element, with `?` for each character that XML cannot hold."""
    from lxml import etree

    made = etree.Element(tag, {key: _writable(value) for key, value in attributes.items()})
    made.text = _writable(text) or None
    if parent is not None:
        parent.append(made)
    return made


def _writable(text: str) -> str:
    return re.sub(_NOT_XML, "?", text)


def serialize(root: _Element) -> bytes:
    from lxml import etree

    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)

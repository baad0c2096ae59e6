"""symtest-cli's report modules, its logging and its import paths."""

import importlib
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import symtest
from symtest import TestCase, write_junit_xml
from symtest.runners import JSONRunner
from symtest.utils.html_report import generate_html_report
from symtest.utils.report_generator import ReportGenerator


@pytest.fixture
def results(project):
    def case(name, code, **keys):
        command = f'"{Path(sys.executable).as_posix()}"'
        return TestCase(name, command, ["-c", code], {"return_code": 0}, **keys).to_dict()

    known = {"expected_failure": True, "xfail_reason": "bug 7", "xfail_quiet": True}
    cases = [
        case("one", "print(1)"),
        case("<two>", "print('lo' + 'ud'); exit(3)"),
        case("three", "print('hu' + 'shed'); exit(1)", **known),
    ]
    project.write("t.json", json.dumps({"test_cases": cases}))
    runner = JSONRunner("t.json", project.folder)
    assert runner.run_tests() is False
    return runner.results


def test_the_root_of_a_junit_report_is_the_testsuite(project, results):
    write_junit_xml(results, project / "j.xml", suite_name="mine")
    root = ElementTree.parse(project / "j.xml").getroot()
    assert (root.tag, root.get("name")) == ("testsuite", "mine")
    assert [root.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    one, two, three = root.findall("testcase")
    assert one.find("failure") is None
    assert two.find("failure").text == "return code is 3, expected 0"
    assert three.find("skipped").get("message") == "bug 7"

    write_junit_xml(results, project / "j.xml", testsuites=True)
    assert len(ElementTree.parse(project / "j.xml").findall("testsuite/testcase")) == 3


def test_junit_shows_an_unknown_status_and_a_runs_own_error(project):
    results = {"details": [{"name": "a", "status": "odd"}], "errors": ["teardown failed"]}
    write_junit_xml(results, project / "j.xml")
    assert ElementTree.parse(project / "j.xml").getroot().get("errors") == "2"


def test_the_text_report_and_the_page_explain_each_failure(project, results):
    ReportGenerator(results, project / "reports/r.txt").save_report()
    text, page = (project / "reports/r.txt").read_text("utf-8"), generate_html_report(results)
    assert text.startswith("Total Tests: 3\nPassed: 1\nFailed: 1\nExpected failures: 1\n")
    assert "FAILED  <two>" in text and "FAILED  &lt;two&gt;" in page
    for report in (text, page):
        assert "PASSED  one" in report and "Return Code: 3" in report
        assert "loud" in report and "bug 7" in report and "hushed" not in report


def test_the_text_report_lists_differences(project):
    difference = {"position": "row 2", "expected": 1, "actual": 2}
    channel = {"name": "T", "passed": False, "rtol": 0.1, "atol": 0, "stats": {"total": 2}}
    failure = {"baseline": "want.csv", "differences": [difference], "channels": [channel]}
    results = {"details": [{"name": "a", "status": "failed", "compare_failures": [failure]}]}
    report = ReportGenerator(results, project / "r.txt").generate_report()
    assert [line.strip() for line in report.splitlines()[-5:]] == [
        "baseline: want.csv",
        "row 2: expected 1, got 2",
        "channels:",
        "channel 'T': FAIL with rtol=0.1, atol=0",
        "total: 2",
    ]


LOGGING = """
import logging, sys
from symtest import JSONRunner
from symtest.logging_config import get_logger, setup_console_logging

logging.getLogger("symtest").addHandler(logging.FileHandler("run.log", encoding="utf-8"))
for level in sys.argv[1:]:
    setup_console_logging(level=getattr(logging, level))
get_logger(__name__).info("my own line")
JSONRunner("t.json").run_tests()
"""


@pytest.mark.parametrize(("levels", "shown"), [([], 0), (["INFO", "INFO"], 1), (["ERROR"], 0)])
def test_progress_goes_to_a_log_file_and_on_request_to_the_console(project, results, levels, shown):
    done = subprocess.run(
        [sys.executable, "-c", LOGGING, *levels],
        cwd=project.folder,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    for line in ("my own line", "passed: one", "failed: <two>"):
        assert line in (project / "run.log").read_text("utf-8")
        assert done.stderr.count(line) == shown


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("core", "TestCase"),
        ("core.assertions", "Assertions"),
        ("core.validation.assertions", "Assertions"),
        ("core.setup", "SetupManager"),
        ("core.test_case", "TestCase"),
        ("logging_config", "setup_console_logging"),
        ("utils", "write_junit_xml"),
        ("utils.junit_xml_writer", "write_junit_xml"),
    ],
)
def test_a_name_is_the_same_by_each_path(module, name):
    assert getattr(importlib.import_module(f"symtest.{module}"), name) is getattr(symtest, name)


def test_a_test_case_gives_a_flat_entry_whose_layers_can_be_looked_up():
    entry = TestCase("a", "solver", None, depends_on=["b"]).to_dict()
    assert (entry["command"], entry["args"]) == ("solver", []) and "execution" not in list(entry)
    assert entry["execution"]["command"] == "solver" and entry["scheduling"]["depends_on"] == ["b"]

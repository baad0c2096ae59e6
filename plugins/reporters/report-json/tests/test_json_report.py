"""`--output-format json`, in the shape that symtest-cli prints."""

import json

import pytest

from symtest.testing import run_suite


@pytest.fixture
def report_of(project, capsys):
    def run(cases, *args):
        project.write("test_cases.yaml", cases)
        run_suite(project.folder, "--output-format=json", *args)
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_the_report_has_totals_and_what_each_test_did(report_of):
    report = report_of(
        """
        test_cases:
          - {name: talks, tags: [smoke], command: sh -c "echo out; echo err >&2", expected: {return_code: 0}}
          - name: stops
            steps:
              - {command: echo first, expected: {return_code: 0}}
              - {command: sh -c "echo second; exit 3", expected: {return_code: 0}}
        """
    )
    assert (report["total"], report["passed"], report["failed"]) == (2, 1, 1)
    talks, stops = report["details"]
    assert (talks["name"], talks["status"], talks["tags"]) == ("talks", "passed", ["smoke"])
    assert (talks["stdout"], talks["stderr"], talks["output"]) == ("out\n", "err\n", "out\nerr\n")
    assert talks["next_action_hint"] is None
    assert [step["status"] for step in stops["step_results"]] == ["passed", "failed"]
    assert (stops["failed_step"], stops["return_code"], stops["output"]) == (2, 3, "second\n")
    assert stops["failure_kind"] == "return_code"


def test_a_numeric_failure_has_its_differences_and_statistics(project, report_of):
    project.write("want.csv", "1,10\n")
    project.write("got.csv", "1,14\n")
    report = report_of(
        "test_cases: [{name: a, command: echo, expected: {compare_files: [{actual: got.csv, baseline: want.csv}]}}]",
        "--error-analysis",
    )
    (detail,) = report["details"]
    (comparison,) = detail["compare_failures"]
    (difference,) = comparison["differences"]
    assert difference["position"] == "row 1, column 2"
    assert (difference["expected"], difference["actual"]) == (10, 14)
    statistics = comparison["error_stats"]
    assert (statistics["max_abs_error"], statistics["mean_abs_error"]) == (4, 2)
    assert detail["next_action_hint"]["action"] == "update_baseline"


def test_a_number_that_json_cannot_hold_becomes_text(project, report_of):
    project.write("want.csv", "1\n")
    project.write("got.csv", "nan\n")
    report = report_of(
        "test_cases: [{name: a, command: echo, expected: {compare_files: [{actual: got.csv, baseline: want.csv}]}}]"
    )
    (difference,) = report["details"][0]["compare_failures"][0]["differences"]
    assert difference["actual"] == "nan"


def test_users_text_comes_back_whole_and_is_no_command(project, capsys):
    text = 'é "\\##[error]x\n::error::y\x1b[31m'
    project.write("said", text)
    project.write("t.txtar", "exec cat ${root}/said\nreturn code == 1\n")
    run_suite(project.folder, "--output-format=json")
    printed = capsys.readouterr().out
    assert json.loads(printed)["details"][0]["stdout"] == text
    assert not any(mark in printed for mark in ("##[", "\n::", "\x1b"))

"""The text that every report gives for a result."""

import json
import shlex

from symtest.testing import run_suite
from symtest_explain import (
    explain,
    explain_text,
    printable,
    rerun_command,
    strict,
    summary,
    visible,
)


def test_a_failure_gives_its_place_its_diff_and_the_command(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    project.write("t.txtar", "exec echo new\noutput equals file want\n-- want --\nold\n")
    (result,) = run_suite(project.folder).results
    lines = [(line.text, line.style) for line in explain(result, rerun="symtest run t.txtar")]
    assert lines[0] == ("t.txtar:2: output does not equal the file want", "headline")
    assert ("  -old", "removed") in lines
    assert ("  +new", "added") in lines
    assert ("  $ echo new  (exit code 0)", "plain") in lines
    assert lines[-1] == ("  rerun: symtest run t.txtar", "faint")


def test_only_the_end_of_a_long_output_is_shown(project):
    project.write("t.txtar", "exec seq 100\nreturn code == 1\n")
    (result,) = run_suite(project.folder).results
    shown = [line for line in explain_text(result).splitlines() if line.startswith("  | ")]
    assert shown == [f"  | {number}" for number in range(81, 101)]


def test_the_summary_counts_each_status_and_the_rerun_command_picks_one_test(project, context):
    project.write(
        "test_cases.yaml",
        """
        test_cases:
          - {name: fine, command: "true", expected: {return_code: 0}}
          - {name: "it's broken", command: "false", expected: {return_code: 0}}
        """,
    )
    report = run_suite(project.folder)
    assert summary(report._replace(duration=1.5)) == "1 passed, 1 failed in 1.50 s"
    program, *args = shlex.split(rerun_command(report.results[1].case, context.session))
    assert program == "symtest"
    assert list(project.verdicts(*args[1:], exits=1)) == ["it's broken"]


def test_control_characters_and_trailing_spaces_are_spelt_out():
    assert printable("é\t\x1b[2J\x07") == "é→␛[2J\\x07"
    assert visible("a b  ") == "a b··"


def test_any_data_becomes_strict_json():
    data = strict({1: (float("nan"), float("-inf"), 0.5, None)})
    assert json.dumps(data, allow_nan=False) == '{"1": ["nan", "-inf", 0.5, null]}'

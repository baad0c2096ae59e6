"""A btest is a folder with a def.yaml. tests/conformance covers the format's corners."""

import pytest

from symtest import SymtestError
from symtest.testing import run_suite


def run(project, definition, *args):
    project.write("t.btest/def.yaml", definition)
    (result,) = run_suite(project.folder, *args).results
    return result


def test_commands_run_in_a_copy_of_source_and_leave_a_transcript(project):
    project.write("t.btest/source/words", "pear\napple\n")
    project.write("t.btest/reference/sorted", "apple\npear\n")
    result = run(
        project,
        """
        steps:
          - order:
              - run: sort words
              - run: rm words
              - diff: result/transcript.order reference/sorted
        """,
    )
    assert result.status == "passed"
    assert "apple\npear\n" in (project / "t.btest/result/transcript.order").read_text()
    assert not (project / "t.btest/result/words").exists()
    assert (project / "t.btest/source/words").exists()


def test_an_exit_code_holds_for_one_command_and_a_failure_stops_nothing(project):
    result = run(
        project,
        """
        steps:
          - expected:
              - exitCode: 3
              - shell: exit 3
          - unexpected:
              - shell: exit 3
          - later:
              - run: touch reached
        """,
    )
    assert [(step.name, step.status) for step in result.steps] == [
        ("expected", "passed"),
        ("unexpected", "failed"),
        ("later", "passed"),
    ]
    assert [failure.location.line for failure in result.failures] == [6]
    assert (project / "t.btest/result/reached").exists()


@pytest.mark.parametrize(("rtol", "status"), [("0.01", "passed"), ("0.0001", "failed")])
def test_a_diff_with_options_uses_a_comparator(project, rtol, status):
    project.write("t.btest/source/u.csv", "u\n1.001\n")
    project.write("t.btest/reference/u.csv", "u\n1.000\n")
    result = run(project, f"steps: [check: [diff: result/u.csv reference/u.csv rtol={rtol}]]")
    assert result.status == status


def test_a_command_sees_the_tests_variables_and_not_the_callers(project, monkeypatch):
    monkeypatch.setenv("OUTSIDE", "leaked")
    monkeypatch.setenv("BFAN_PASSED_IN", "one")
    run(project, "steps: [show: [shell: printenv >seen]]", "--env=GIVEN=two")
    seen = (project / "t.btest/result/seen").read_text().splitlines()
    assert "PASSED_IN=one" in seen
    assert "GIVEN=two" in seen
    assert "OUTSIDE=leaked" not in seen


def test_an_unknown_action_is_refused_with_its_line(project):
    with pytest.raises(SymtestError, match=r"def.yaml:3.*rnu"):
        run(project, "steps:\n  - first:\n      - rnu: echo\n")


def test_an_exit_code_below_its_command_is_warned_of(project):
    project.write("t.btest/def.yaml", "steps:\n- s:\n  - run: echo\n  - exitCode: 1\n")
    assert "def.yaml:4: exitCode is for the next command" in project.symtest("run").stderr

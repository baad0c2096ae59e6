"""Each place where symtest-cli is wrong and that no conformance case covers."""

import json
import time

import pytest

COMPARES = "expected: {return_code: 0, compare_files: [{actual: out.txt, baseline: gold.txt%s}]}"


@pytest.fixture
def cases(project):
    def write(*entries, top=""):
        project.write(
            "test_cases.yaml",
            top + "test_cases:\n" + "".join(f"  - {{{entry}}}\n" for entry in entries),
        )

    return write


def test_one_text_is_one_needle(project, cases):
    cases("name: a, command: echo tac, expected: {output_contains: cat}")
    project.symtest("run", exits=1)


def test_names_that_match_no_case_are_named(project, cases):
    cases("name: a, command: echo, depends_on: [ghost], expected: {}")
    warnings = project.symtest("run", "-t", "a", "-t", "phantom").stderr
    assert "ghost" in warnings
    assert "phantom" in warnings


def test_namesakes_both_run(project, cases):
    twin = "name: a, command: '%s', depends_on: [b], expected: {return_code: 0}"
    cases(twin % "false", twin % "true", "name: b, command: echo, expected: {}")
    assert "2 passed, 1 failed" in project.symtest("run", "-j2", exits=1).stdout


@pytest.mark.parametrize("kind", ["nonesuch", "broken"])
def test_an_unknown_or_broken_comparator_updates_nothing(project, cases, kind):
    project.write("comparators/broken_comparator.py", "import nonesuch_module")
    project.write("out.txt", "new")
    gold = project.write("gold.txt", "old")
    cases("name: a, command: echo, " + COMPARES % f", type: {kind}")
    done = project.symtest("run", "--update-baseline", "-y", exits=1)
    assert kind in done.stdout
    assert "broken_comparator.py:1" in done.stderr
    assert gold.read_text() == "old"


def test_a_baseline_listed_in_outputs_is_kept(project, cases):
    gold = project.write("gold.txt", "old")
    cases("name: a, command: echo, outputs: [gold.txt], " + COMPARES % "")
    assert "gold.txt" in project.symtest("run", exits=2).stderr
    assert gold.exists()


def test_resume_takes_any_name_and_keeps_the_last_exit_code(project, cases):
    step = "{command: sh -c 'echo >>count; exit 3', expected: {}}"
    cases(f"name: a/../b, steps: [{step}], " + (COMPARES % "").replace(": 0", ": 3"))
    project.symtest("run", exits=1)
    project.write("out.txt", "x")
    project.write("gold.txt", "x")
    project.symtest("run", "--resume")
    assert (project / "count").read_text() == "\n"


def test_last_failed_counts_only_this_suite(project, cases):
    project.write(".symtest/last_run.json", '{"elsewhere": {"status": "failed"}}')
    cases("name: a, command: echo, expected: {}")
    assert list(project.verdicts("--last-failed", exits=0)) == ["a"]


def test_a_timeout_does_not_wait_for_a_detached_child(project, cases):
    cases("name: a, command: sh -c 'setsid sleep 200 & sleep 200', timeout: 0.2, expected: {}")
    start = time.monotonic()
    assert project.verdicts(exits=1)["a"]["status"] == "timeout"
    assert time.monotonic() - start < 200


def test_a_flat_timeout_beside_execution_counts(project, cases):
    cases("name: a, timeout: 0.1, execution: {command: sleep 9}, expected: {}")
    assert project.verdicts(exits=1)["a"]["status"] == "timeout"


def test_an_early_step_that_passes_on_retry_is_flaky(project, cases):
    first = "{command: sh -c 'rm mark || ! touch mark', expected: {return_code: 0}}"
    cases(f"name: a, retry_count: 1, steps: [{first}, {{command: echo, expected: {{}}}}]")
    assert project.verdicts(exits=0)["a"]["flaky"]


def test_a_program_on_the_setup_path_is_found(project, cases):
    project.write("bin/tool", "#!/bin/sh\n")
    cases(
        "name: a, command: tool, expected: {return_code: 0}",
        top=f"setup: {{environment_variables: {{PATH: '{project / 'bin'}'}}}}\n",
    )
    project.symtest("run")


def test_steps_get_the_thread_variables(project, cases):
    cases("name: a, steps: [{command: printenv NPROC, expected: {return_code: 0}}]")
    project.symtest("run", "-j2")


def test_validate_checks_after_merging(project, cases):
    cases("name: base, abstract: true, expected: {}", "name: child, extends: base")
    assert "child" in project.symtest("validate", exits=1).stdout


def test_reports_hold_a_skip_and_a_difference_from_zero(project, cases):
    project.write("gold.txt", "0")
    project.write("out.txt", "1")
    cases(
        "name: a, command: echo, " + COMPARES % ", type: csv",
        "name: b, command: echo, depends_on: [a], expected: {}",
    )
    done = project.symtest("run", "--junit-xml=j.xml", "--output-format=json", exits=1)
    assert json.loads(done.stdout, parse_constant=pytest.fail)["failed"] == 1
    assert "<skipped" in (project / "j.xml").read_text()


def test_corrupt_history_warns_and_starts_afresh(project, cases):
    history = project.write("h/history.json", '{"version": 1, "cas')
    cases("name: a, command: echo, expected: {}")
    assert "corrupt" in project.symtest("run", "--history-dir=h").stderr
    assert "a" in json.loads(history.read_text())["cases"]


@pytest.mark.parametrize("copy", ["far/away.yaml", "far/away.json"])
def test_migrating_into_another_folder_keeps_imports_and_spelling(project, cases, copy):
    project.write("sub.yaml", "test_cases: [{name: a, command: echo, expected: {}}]")
    cases(
        "import: sub.yaml",
        "name: b, command: echo, args: [1.10, '1e2', 1e3], expected: {output_contains: 1.10 1e2 1e3}",
    )
    project.symtest("migrate", "test_cases.yaml", "-o", copy)
    assert list(project.verdicts(copy, exits=0)) == ["a", "b"]

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

SUITE = "test_cases: [{name: %s, command: '%s', expected: {return_code: 0}}]"


def test_files_that_symtest_cli_wrote_are_read_and_kept(project):
    project.write(
        "s.yaml",
        "test_cases: [{name: a, command: sleep 0.05, expected: {}}, {name: b, command: echo, expected: {}}]",
    )
    project.write(
        ".symtest/last_run.json", '{"a": {"status": "timeout"}, "b": {"status": "passed"}}'
    )
    old = {"avg_duration": 0.001, "last_duration": 0.001, "run_count": 3}
    project.write("h/history.json", json.dumps({"version": 1, "cases": {"a": old, "other": old}}))
    verdicts = project.verdicts("s.yaml", "--last-failed", "--history-dir=h", exits=0)
    assert list(verdicts) == ["a"]
    assert "slower" in verdicts["a"]["warnings"][0]
    cases = json.loads((project / "h/history.json").read_text())["cases"]
    assert (cases["a"]["run_count"], cases["other"]) == (4, old)


def test_runs_that_share_a_workspace_lose_nothing(project):
    names = [f"t{n}" for n in range(6)]
    for name in names:
        project.write(f"{name}.yaml", SUITE % (name, "true"))
    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(lambda name: project.symtest("run", f"{name}.yaml", "--history-dir=h"), names)
        )
    assert sorted(json.loads((project / ".symtest/last_run.json").read_text())) == names
    assert sorted(json.loads((project / "h/history.json").read_text())["cases"]) == names


def test_history_from_a_newer_release_is_left_alone(project):
    project.write("s.yaml", SUITE % ("a", "true"))
    history = project.write("h/history.json", '{"version": 2}')
    assert "newer" in project.symtest("run", "s.yaml", "--history-dir=h", exits=2).stderr
    assert history.read_text() == '{"version": 2}'


def test_namesakes_have_their_own_run_times(project):
    project.write("fast.yaml", SUITE % ("t", "true"))
    project.write("slow.yaml", SUITE % ("t", "sleep 0.3"))
    project.symtest("run", "fast.yaml", "--history-dir=h")
    assert project.verdicts("slow.yaml", "--history-dir=h", exits=0)["t"]["warnings"] == []
    project.symtest("run", "fast.yaml", "--history-dir=h", "--update-history")
    entry = json.loads((project / "h/history.json").read_text())["cases"]["t"]
    assert {key: own["run_count"] for key, own in entry["keys"].items()} == {
        "fast.yaml::t": 1,
        "slow.yaml::t": 1,
    }
    assert entry["keys"]["slow.yaml::t"]["avg_duration"] >= 0.3


CHAIN = """
setup: {environment_variables: {MODE: %s}}
test_cases:
  - name: chain
    steps:
      - {command: sh -c "echo >>count; echo $MODE", expected: {output_contains: [good]}}
      - {command: test -f ready, expected: {return_code: 0}}
"""


@pytest.mark.parametrize(
    ("mode", "flags", "exits", "runs"),
    [
        ("good", (), 0, 1),
        ("good", ("-j2",), 0, 1),
        ("bad", (), 1, 2),
        ("good", ("--env=MODE=bad",), 1, 2),
    ],
)
def test_resume_skips_a_step_only_in_the_same_environment(project, mode, flags, exits, runs):
    project.write("test_cases.yaml", CHAIN % "good")
    project.symtest("run", exits=1)
    project.write("test_cases.yaml", CHAIN % mode), project.write("ready", "")
    project.symtest("run", "--resume", *flags, exits=exits)
    assert (project / "count").read_text() == "\n" * runs


STEPS = """
test_cases:
  - name: t
    strict: %s
    path: %s
    steps:
      - {command: sort, expected: {return_code: 0}}
      - {command: test -e ready, expected: {return_code: 0}}
"""


def test_resume_does_not_skip_a_step_whose_warning_fails_a_strict_test(project):
    project.write("bin/sort", "not executable, so the system's sort would be tested")
    project.write("test_cases.yaml", STEPS % ("true", "bin")), project.write("ready", "")
    for flags in ([], ["--resume"]):
        assert "passed over" in project.symtest("run", *flags, exits=1).stdout


def test_resume_starts_again_once_a_setting_has_changed(project):
    for folder, code in (("good", 0), ("broken", 3)):
        project.write(f"{folder}/sort", f"#!/bin/sh\nexit {code}\n").chmod(0o755)
    project.write("test_cases.yaml", STEPS % ("false", "good"))
    project.symtest("run", exits=1)
    project.write("test_cases.yaml", STEPS % ("false", "broken")), project.write("ready", "")
    assert "code is 3" in project.symtest("run", "--resume", exits=1).stdout


def test_list_and_validate_look_at_the_suite_that_the_project_file_names(project):
    project.write(".symtest/symtest.json", '{"run": {"config_file": "other.yaml"}}')
    project.write("test_cases.yaml", SUITE % ("unused", "true"))
    project.write("other.yaml", SUITE % ("meant", "true"))
    assert project.symtest("list").stdout.split() == ["meant", "other.yaml:1"]
    project.write("other.yaml", "test_cases: [{name: broken}]")
    assert "other.yaml:1" in project.symtest("validate", exits=1).stdout

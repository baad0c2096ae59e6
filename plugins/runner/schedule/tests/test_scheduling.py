import json

import psutil
import pytest

MODES = pytest.mark.parametrize("mode", ["--execution-mode=thread", "--execution-mode=process"])
# Passes only if its twin runs at the same time; and only if nothing else does.
MEETS = "touch $0; until test -e $1; do sleep 0.02; done"
ALONE = "mkdir busy && sleep 0.15 && rmdir busy"


def suite(project, **cases):
    entries = [
        {
            "name": name,
            "command": "sh",
            "args": ["-c", script, *keys.pop("args", [])],
            "timeout": 20,
            "expected": {"return_code": 0},
        }
        | keys
        for name, (script, keys) in cases.items()
    ]
    project.write("test_cases.json", json.dumps({"test_cases": entries}))


@MODES
def test_two_workers_run_two_tests_at_once_with_their_env(project, mode):
    suite(
        project,
        a=(MEETS, {"args": ["a", "b"]}),
        b=(MEETS + '; test "$X" = 1', {"args": ["b", "a"], "env": {"X": 1}}),
    )
    project.verdicts("-j2", mode, exits=0)


@MODES
@pytest.mark.parametrize(
    "needs",
    [
        {"locks": ["db"]},
        {"resources": {"cpu_cores": 9999}},
        {"resources": {"min_memory_mb": psutil.virtual_memory().total / 2**20 * 0.6}},
    ],
)
def test_locks_cores_and_memory_keep_tests_apart(project, mode, needs):
    suite(project, **{name: (ALONE, dict(needs)) for name in "abc"})
    project.verdicts("-j3", mode, exits=0)


def test_priority_orders_and_fail_fast_stops(project):
    suite(project, a=("true", {}), b=("false", {"resources": {"priority": 1}}))
    verdicts = project.verdicts("--fail-fast", exits=1)
    assert [(name, each["status"]) for name, each in verdicts.items()] == [
        ("b", "failed"),
        ("a", "skipped"),
    ]


def test_a_test_over_its_memory_limit_fails(project):
    hog = "python3 -c \"import time; x = b'x' * 200_000_000; time.sleep(9)\""
    suite(project, a=(hog, {"resources": {"max_memory_mb": 80}}))
    assert "max_memory_mb" in project.verdicts(exits=1)["a"]["message"]


def test_a_worker_that_dies_is_its_tests_error_and_the_run_goes_on(project):
    plugin = (
        "import os, symtest\nclass Die(symtest.Action):\n def run(self, context, call): os._exit(7)"
    )
    project.install("fatal", plugin, {"action:die": "Die"})
    project.write(
        "test_cases.yaml",
        "test_cases: [{name: a, steps: [action: die]}, {name: b, command: echo, expected: {}}]",
    )
    verdicts = project.verdicts("-j1", "--execution-mode=process", exits=1)
    assert "worker process died" in verdicts["a"]["message"]
    assert verdicts["b"]["status"] == "passed"


def test_repeat_reports_the_pass_rate_and_times(project):
    suite(project, flip=("rm mark || ! touch mark", {}))
    text = project.symtest("run", "--repeat=4", "-j2", exits=1).stdout
    assert "2/4 (50%)" in text
    assert "p95" in text

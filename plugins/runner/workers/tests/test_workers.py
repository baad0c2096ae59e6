"""`--execution-mode process` runs each test in a worker process."""

import os

import pytest

PLUGIN = """
import os
import symtest

class Pid(symtest.Action):
    def run(self, context, call):
        context.emit(call.text, b"%d" % os.getpid())

class Die(symtest.Action):
    def run(self, context, call):
        os._exit(7)

@symtest.hookimpl
def symtest_finish(session):
    (session.workspace / "runner.pid").write_text(str(os.getpid()))
"""
ONE_WORKER = ["--parallel", "--workers=1", "--execution-mode=process"]


@pytest.fixture(autouse=True)
def plugin(project):
    project.install("acme", PLUGIN, {"action:pid": "Pid", "action:die": "Die", "hook:acme": ""})


def test_one_worker_serves_many_tests_and_ends_with_the_run(project):
    project.write("a.txtar", "pid\n")
    project.write("b.txtar", "pid\n")
    verdicts = project.verdicts(*ONE_WORKER, exits=0)
    worker = verdicts["a.txtar"]["stdout"]
    assert verdicts["b.txtar"]["stdout"] == worker
    assert (project / "runner.pid").read_text() != worker
    with pytest.raises(ProcessLookupError):
        os.kill(int(worker), 0)


def test_a_worker_that_dies_costs_only_its_own_test(project):
    project.write("a.txtar", "die\n")
    project.write("b.txtar", "exec echo alive\noutput equals alive\n")
    verdicts = project.verdicts(*ONE_WORKER, exits=1)
    assert "worker process died (exit code 7)" in verdicts["a.txtar"]["message"]
    assert verdicts["b.txtar"]["status"] == "passed"


def test_a_new_baseline_comes_back_from_a_worker(project):
    script = project.write("t.txtar", "exec echo new\noutput equals file want\n-- want --\nold\n")
    project.symtest("run", *ONE_WORKER, "--update-baseline", "--yes")
    assert script.read_text().endswith("-- want --\nnew\n")

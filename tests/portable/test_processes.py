"""No process outlives its run, and a crash is a crash."""

import os
import signal
import subprocess
import sys

import pytest

from symtest_processes import Launch, run, start


@pytest.mark.parametrize("mode", ["thread", "process"])
def test_a_timeout_ends_a_detached_descendant_and_keeps_the_output(suite, project, mode):
    suite.cases(suite.case("t", "hang", "pid", timeout=12 if sys.platform == "win32" else 6))
    verdict = project.verdicts("-j2", f"--execution-mode={mode}", exits=1)["t"]
    assert (verdict["status"], verdict["output"].strip()) == ("timeout", "started")
    assert suite.has_ended("pid")


def test_what_a_command_leaves_does_not_hold_up_its_test_and_ends_with_the_run(suite, project):
    suite.cases(suite.case("t", "leave", str(project / "pid"), isolate=True))
    assert suite.statuses() == {"t": "passed"} and suite.has_ended("pid")


def test_the_runners_death_ends_every_descendant(suite, project):
    suite.cases(suite.case("t", "hang", "pid"))
    with subprocess.Popen(
        [sys.executable, "-m", "symtest", "run"], cwd=project.folder, stdout=subprocess.PIPE
    ) as runner:
        suite.await_file("pid")
        runner.kill()
    assert suite.has_ended("pid")


def test_an_interrupt_ends_the_run_and_every_descendant(suite, project):
    """The runner raises the signal itself, since Windows can send one only through a console."""
    suite.cases(suite.case("t", "hang", "pid"))
    interrupted = (
        "import signal, sys, threading, symtest\n"
        "threading.Thread(target=lambda: (input(), signal.raise_signal(signal.SIGINT)), daemon=True).start()\n"
        "sys.exit(symtest.main(['run']))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", interrupted], cwd=project.folder, **pipes
    ) as runner:
        suite.await_file("pid")
        runner.communicate(b"\n", timeout=60)
    assert runner.returncode == 128 + signal.SIGINT and suite.has_ended("pid")


def test_no_baseline_comes_from_a_crash(suite, project):
    script = suite.script("exec TOOL crash\noutput equals file want\n-- want --\nwhole\n")
    said = project.symtest("run", "--update-baseline", "--yes", exits=1).stdout
    assert "died of" in said and script.read_bytes().endswith(b"whole\n")


def test_a_memory_limit_counts_descendants(suite, project):
    child = "import time; data = b'x' * (300 << 20); time.sleep(100)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    suite.cases(
        {
            "name": "t",
            "command": sys.executable,
            "args": ["-c", parent],
            "resources": {"max_memory_mb": 200},
            "expected": {"return_code": 0},
        }
    )
    assert "over its max_memory_mb of 200" in project.verdicts(exits=1)["t"]["message"]


def test_a_process_tells_its_peak_memory_and_its_cpu_time(context):
    work = "import time\ndata = b'x' * (100 << 20)\nwhile time.process_time() < 0.5: pass"
    process = start(context, Launch([sys.executable, "-c", work]))
    assert process.wait(60) and process.exit_code == 0
    assert 0.4 < process.cpu_seconds < 30
    # Wine forgets a process's memory when it exits.
    assert 100 < process.peak_mb < 400 or ("WINELOADER" in os.environ and not process.peak_mb)


@pytest.mark.parametrize("piped", [False, True])
def test_large_streams_pass_unchanged(suite, context, piped):
    (source := context.new_path()).write_bytes(data := os.urandom(3 << 20))
    output = run(context, Launch([*suite.argv, "cat"], stdin=source, piped=piped), 60)
    assert output.stdout.read_bytes() == data


def test_a_signal_that_kills_shows_as_its_negative(context):
    process = start(context, Launch([sys.executable, "-c", "input()"], stdin=None))
    process.signal(signal.SIGTERM)
    assert process.wait(60) and process.exit_code == -signal.SIGTERM

"""Against a real `dask scheduler` and two `dask worker` processes, on loopback."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from distributed import Client

from symtest.testing import Project

pytestmark = pytest.mark.slow

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
# Above a command are its keeper, the keeper's guardian, and then the worker.
FIND_WORKER = "worker=$(ps -o ppid= -p $(ps -o ppid= -p $PPID) | tr -d ' ')"


@contextlib.contextmanager
def cluster(folder, *flags):
    folder.mkdir(exist_ok=True)
    file, environment = folder / "scheduler.json", Project(folder).environment
    commands = [
        ["scheduler", "--port=0"],
        *[["worker", "--nthreads=2", f"--local-directory={folder}", *flags]] * 2,
    ]
    with open(folder / "log", "w") as log:
        started = [
            subprocess.Popen(
                ["dask", *words, *LOOPBACK, f"--scheduler-file={file}"],
                cwd=folder,
                env=environment,
                stdout=log,
                stderr=log,
            )
            for words in commands
        ]
    try:
        with Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield ["--execution-mode=dask", f"--scheduler={address}"], started
    finally:
        for process in started:
            with contextlib.suppress(psutil.NoSuchProcess):
                for member in (
                    psutil.Process(process.pid),
                    *psutil.Process(process.pid).children(recursive=True),
                ):
                    member.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster")) as (flags, _):
        yield flags


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def launch(project, *args):
    return subprocess.Popen(
        [sys.executable, "-m", "symtest", "run", *args],
        cwd=project.folder,
        env=project.environment,
        stdout=subprocess.PIPE,
        text=True,
    )


def statuses(verdicts):
    return {
        name: (detail["status"], detail["message"], detail["attempts"])
        for name, detail in verdicts.items()
    }


def mixed_suite(project):
    project.write("a.txtar", "exec echo new\noutput equals file want\n-- want --\nold\n")
    project.write(
        "b.btest/def.yaml",
        "steps:\n  - s:\n      - run: echo hi\n      - diff: result/transcript.s reference/transcript.s\n",
    )
    locked = """{name: lock%d, execution: {command: 'sh -c "mkdir held && sleep 0.2 && rmdir held"'}, scheduling: {locks: [l]}, expected: {return_code: 0}}"""
    project.write(
        "test_cases.yaml",
        f"""
        test_cases:
          - {{name: late, depends_on: [early], command: rm made, expected: {{return_code: 0}}}}
          - {{name: early, command: 'sh -c "sleep 0.3; touch made"', expected: {{return_code: 0}}}}
          - {{name: slow, command: sleep 60, timeout: 0.3, expected: {{}}}}
          - {{name: doomed, depends_on: [slow], command: "true", expected: {{}}}}
          - {{name: retried, command: "false", retry_count: 2, expected: {{return_code: 0}}}}
          - {locked % 1}
          - {locked % 2}
        """,
    )


@pytest.mark.parametrize("local", [False, True])
def test_the_verdicts_are_those_of_a_serial_run(project, dask, local):
    mixed_suite(project)
    flags = [dask[0], "--workers=4"] if local else dask
    assert statuses(project.verdicts(exits=1)) == statuses(project.verdicts(*flags, exits=1))
    assert project.symtest("accept", "--all").stdout.count("accepted") == 2
    project.symtest("run", "a.txtar", "b.btest")


def test_a_test_gets_its_cores(project, dask):
    project.write(
        "solver",
        f"#!/bin/sh\necho $OMP_NUM_THREADS; cd on; {FIND_WORKER}\nmkdir $worker && sleep 0.3 && rmdir $worker\n",
    )
    (project / "on").mkdir()
    wide = "{name: w%d, command: ./solver, resources: {cpu_cores: 2}, expected: {return_code: 0, output_contains: ['2']}}"
    project.write(
        "test_cases.yaml", "test_cases:\n" + "".join(f"  - {wide % n}\n" for n in range(5))
    )
    assert "5 passed" in project.symtest("run", *dask).stdout


def test_a_run_scoped_fixture_starts_once_on_each_worker_and_stops(project, dask):
    project.write(
        "symtest.yaml",
        """
        fixtures:
          s: {type: service, scope: run, command: [sh, -c, "echo $$ >>${root}/pids; echo up; exec sleep 99"], ready: {log: up}}
        """,
    )
    for n in range(8):
        project.write(f"{n}.txtar", f"fixtures s\nexec sleep 0.2\nreturn code == {int(n == 7)}\n")
    assert "log of s" in project.symtest("run", *dask, exits=1).stdout
    pids = [*map(int, (project / "pids").read_text().split())]
    assert len(pids) == 2 and not any(map(psutil.pid_exists, pids))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_runner_ends_the_remote_commands(project, dask, how):
    project.write(
        "t.txtar",
        'exec sh -c "echo $$$$ >${root}/new; mv ${root}/new ${root}/pid; exec sleep 99"\n',
    )
    with launch(project, *dask) as runner:
        eventually((project / "pid").exists)
        runner.send_signal(how)
    assert runner.returncode in (130, -9)
    eventually(lambda: not psutil.pid_exists(int((project / "pid").read_text())))


def test_a_worker_that_lacks_a_plugin_is_named_before_anything_runs(project, dask):
    project.install(
        "mine", "from symtest import Filter\nclass F(Filter): pass", {"filter:mine": "F"}
    )
    project.write("t.txtar", "exec touch ${root}/ran\n")
    said = project.symtest("run", *dask, exits=2).stderr
    assert said.count("worker tcp://127.0.0.1") == said.count("lacks filter 'mine' 1.0") == 2
    assert not (project / "ran").exists()


def test_a_killed_worker_loses_no_test(project):
    for n in range(12):
        project.write(
            f"{n}.txtar",
            f'exec sh -c "echo >>${{root}}/started; sleep 0.5"\nreturn code == {int(n == 9)}\n',
        )
    with (
        cluster(project / ".cluster", "--no-nanny") as (flags, started),
        launch(project, *flags, "--output-format=json") as runner,
    ):
        eventually(
            lambda: (project / "started").exists() and len((project / "started").read_text()) >= 4
        )
        started[1].kill()
        details = json.load(runner.stdout)["details"]
    assert sorted((each["name"], each["status"]) for each in details) == sorted(
        (f"{n}.txtar", "failed" if n == 9 else "passed") for n in range(12)
    )


def test_a_test_that_keeps_killing_workers_is_an_error(project, dask):
    # Above a worker are the fork server, the runner, and then this test.
    up = " | xargs ps -o ppid= -p"
    ours = f"echo $worker{up * 3} | grep -qw {os.getpid()}"
    script = f"{FIND_WORKER}; {ours} && kill -9 $worker; sleep 9"
    project.write("killer.txtar", f"exec sh kill.sh\n-- kill.sh --\n{script}\n")
    for n in range(6):
        project.write(f"z{n}.txtar", "exec sleep 0.3\n")
    said = project.symtest("run", dask[0], "--workers=4", exits=1).stdout
    assert "3 workers died" in said and "6 passed, 1 in error" in said


def test_a_local_cluster_takes_no_module_from_the_suite(project):
    for library in ("yaml", "random"):
        project.write(f"{library}.py", "raise SystemExit(3)\n")
    project.write("t.txtar", "exec printenv PYTHONSAFEPATH\nreturn code == 1\n")
    project.environment.pop("PYTHONSAFEPATH", None)
    # Not `python -P`, which would pass its flag on.
    command = ["symtest", "run", "--execution-mode=dask", "--workers=2"]
    subprocess.run(command, cwd=project.folder, env=project.environment, check=True, timeout=120)


def test_a_secret_that_a_worker_learns_is_masked_and_kept_out_of_baselines(project, dask):
    script = "with secrets: [TOKEN]\nexec expr 7719000 + 2468\ncapture_re t .+\nsetenv TOKEN k$t\n"
    script += "exec printenv TOKEN\noutput equals file want\n-- want --\nold\n"
    project.write("t.txtar", script)
    done = project.symtest("run", *dask, "--update-baseline", "--yes", exits=1)
    assert "would hold the secret TOKEN" in done.stdout and "7721468" not in done.stdout
    assert (project / "t.txtar").read_text() == script


def test_the_runner_learns_a_secret_while_its_test_still_runs(project, dask):
    given, log = project.write("given", "zq7Kx2-Vw9_pLm4Rt8Yb"), project / "log"
    over, wait = project / "over", "shell until {}; do sleep 0.02; done\n".format
    # `b` ends first, on the other worker: `a` waits until the runner has started `c` in its place.
    writes = f"exec cat {given}\ncapture_re SID .+\nexec cp {given} {log}\n"
    project.write("a.txtar", writes + wait(f"test -e {over}"))
    project.write("b.txtar", f"{wait(f'grep -s . {log}')}return code == 1\n")
    project.write("c.txtar", f"exec touch {over}\n")
    text = project.symtest("run", "-j2", "--secret=SID", *dask, exits=1).stdout
    assert "| ***" in text and "zq7K" not in text

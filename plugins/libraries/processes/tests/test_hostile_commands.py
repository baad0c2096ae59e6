"""Commands that signal their parent, which is a keeper that the test's own session started."""

import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from symtest import Cancelled, Context, Failed, Status
from symtest_processes import Launch, run, start

# Both are read before any signal is sent, while they are still the keeper and its guardian.
FAMILY = "keeper=$PPID; read _ _ _ guardian _ </proc/$PPID/stat; "
DETACHED = (
    "setsid sh -c 'echo $$ >detached; exec sleep 60' & until [ -s detached ]; do sleep 0.01; done; "
)


@pytest.fixture(autouse=True)
def own_folder(context, tmp_path):
    context.folder = tmp_path


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("symtest_processes._process.STALL_SECONDS", 0.1)


def sh(script, **fields):
    return Launch(["sh", "-c", FAMILY + script], **fields)


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    limit = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < limit
        time.sleep(0.01)


@pytest.mark.parametrize(
    "attack",
    [
        "kill -KILL $keeper",
        "kill -TERM $keeper",
        "kill -USR1 $keeper",
        "kill -KILL -$keeper",
        "kill -KILL $guardian $keeper",
    ],
)
def test_a_killed_keeper_is_an_error_and_leaves_nothing_but_strangers(context, tmp_path, attack):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as stranger:
        with pytest.raises(Failed, match="died") as caught:
            run(context, sh(f"{DETACHED} {attack}; sleep 60"), 30)
        assert stranger.poll() is None
    assert caught.value.failure.status is Status.ERROR
    assert not is_running((tmp_path / "detached").read_text())
    assert run(context, Launch(["true"]), 10).exit_code == 0


def test_a_background_process_that_kills_its_keeper_fails_the_test_unasked(context, tmp_path):
    with pytest.raises(Failed, match="died"), Context(context.session) as own:
        process = start(own, sh(f"{DETACHED} kill -KILL $keeper; sleep 60", folder=tmp_path))
        process.wait(30, stopping=True)
    assert not is_running((tmp_path / "detached").read_text())


def test_a_stopped_keeper_goes_on(context):
    assert run(context, sh("kill -STOP $keeper; echo on"), 10).stdout.read_text() == "on\n"


def test_the_timeout_holds_for_a_command_that_stops_its_keeper(context, tmp_path):
    with pytest.raises(Failed, match="timed out"):
        run(context, sh(f"{DETACHED} kill -STOP $keeper; sleep 60"), 0.4)
    assert not is_running((tmp_path / "detached").read_text())


def test_cancelling_ends_a_command_that_stops_the_guardian_too(context, tmp_path, impatient):
    def cancel_when_stopped():
        eventually((tmp_path / "stopped").exists)
        context.session.cancel()

    threading.Thread(target=cancel_when_stopped).start()
    with pytest.raises(Cancelled):
        run(context, sh(f"{DETACHED} kill -STOP $guardian $keeper; : >stopped; sleep 60"), None)
    assert not is_running((tmp_path / "detached").read_text())


def test_a_command_that_kills_its_own_group_has_that_exit_code(context, tmp_path):
    with Context(context.session) as own:
        output = run(own, sh(f"{DETACHED} kill -KILL 0", folder=tmp_path), 10)
    assert output.exit_code == -signal.SIGKILL
    assert not is_running((tmp_path / "detached").read_text())


@pytest.mark.parametrize("victims", [[0], [1], [1, 0]], ids=["keeper", "guardian", "both"])
@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGKILL])
def test_harm_to_an_idle_keeper_spoils_neither_the_next_command_nor_the_end(
    context, victims, number
):
    pids = run(context, sh("echo $keeper $guardian"), 10).stdout.read_text().split()
    for victim in victims:
        os.kill(int(pids[victim]), number)
    if number == signal.SIGKILL:
        eventually(lambda: not is_running(pids[1]))
    elif 1 in victims:
        eventually(lambda: psutil.Process(int(pids[1])).status() == psutil.STATUS_STOPPED)
    assert run(context, Launch(["true"]), 10).exit_code == 0
    assert context.session.tear_down() == []
    eventually(lambda: not any(map(is_running, pids)))


def test_the_timeout_holds_when_input_is_a_pipe_that_nobody_opens(context, tmp_path, impatient):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(Failed, match="timed out"):
        run(context, Launch(["cat"], stdin=tmp_path / "pipe"), 0.05)


def test_a_killed_runner_leaves_nothing_though_its_keeper_is_stopped_without_end(tmp_path):
    script = f"{FAMILY} {DETACHED} echo $$ >own; while kill -STOP $keeper; do :; done; sleep 60"
    program = (
        "import sys, symtest, symtest_processes as p;"
        "p.run(symtest.Context(symtest.Session()), p.Launch(['sh', '-c', sys.argv[1]]), None)"
    )
    with subprocess.Popen([sys.executable, "-c", program, script], cwd=tmp_path) as runner:
        eventually(lambda: (tmp_path / "own").exists() and (tmp_path / "own").read_text())
        runner.kill()
    eventually(lambda: not any(is_running((tmp_path / n).read_text()) for n in ("own", "detached")))

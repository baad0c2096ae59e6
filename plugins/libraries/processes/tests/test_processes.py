import os
import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from symtest import Context, Failed, Status
from symtest_flags import Settings
from symtest_processes import Launch, run, start


def sh(script, **fields):
    return Launch(["sh", "-c", script], **fields)


def test_streams_are_exact_bytes_even_if_reopened(context):
    output = run(context, sh(r"printf 'a\377' >&2; echo b >/dev/stderr; echo out; exit 3"), 10)
    assert (output.exit_code, output.stdout.read_bytes()) == (3, b"out\n")
    assert output.stderr.read_bytes() == b"a\xffb\n"


def test_one_stream_keeps_the_order_of_writing(context):
    output = run(context, sh("echo 1; echo 2 >&2; echo 3", one_stream=True), 10)
    assert output.stdout.read_text() == "1\n2\n3\n"


def test_a_command_has_its_own_group_another_session_and_no_blocked_signal(context):
    facts = "os.getpgrp() == os.getpid(), os.getsid(0), len(signal.pthread_sigmask(0, ()))"
    output = run(context, Launch([sys.executable, "-c", f"import os, signal; print({facts})"]), 10)
    leads_group, session, blocked = output.stdout.read_text().split()
    assert (leads_group, blocked) == ("True", "0")
    assert int(session) != os.getsid(0)


def test_a_daemon_ends_with_its_own_test_and_no_other(context):
    daemon = sh("(env -i setsid sleep 60 & echo $!)")
    with Context(context.session) as other:
        survivor = int(run(context, daemon, 10).stdout.read_text())
        victim = int(run(other, daemon, 10).stdout.read_text())
        assert psutil.pid_exists(victim)
    assert not psutil.pid_exists(victim)
    assert psutil.pid_exists(survivor)


def test_the_host_programs_own_children_are_left_alone(context):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as own:
        with pytest.raises(Failed):
            run(context, sh("sleep 60"), 0.05)
        context.session.tear_down()
        assert own.poll() is None


def test_a_timeout_ends_a_command_that_ignores_sigterm(context):
    with pytest.raises(Failed) as caught:
        run(context, sh("trap '' TERM; echo $$; while :; do sleep 1; done"), 0.3)
    assert caught.value.failure.status is Status.TIMEOUT
    assert not psutil.pid_exists(int(context.output.stdout.read_text()))


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["no-such-program"], "no such program"),
        (["/etc/passwd"], "Permission denied"),
        (["echo", "a\0"], "null"),
    ],
)
def test_a_command_that_cannot_start_says_why_and_spoils_nothing(context, argv, cause):
    with pytest.raises(Failed, match=cause):
        run(context, Launch(argv), 10)
    assert run(context, Launch(["true"]), 10).exit_code == 0


def test_a_killed_keeper_is_that_commands_error(context):
    with pytest.raises(Failed, match="died"):
        run(context, sh("sleep 0.1; kill -9 $PPID; sleep 60"), 10)
    assert run(context, Launch(["true"]), 10).exit_code == 0


def test_a_background_process_takes_input_and_signals(context):
    heard = []
    process = start(
        context, Launch(["cat"], stdin=None), on_output=lambda _, data, __: heard.append(data)
    )
    process.write(b"x" * 300_000)
    process.write(None)
    assert process.wait(10)
    assert b"".join(heard) == b"x" * 300_000
    sleeper = start(context, Launch(["sleep", "60"]))
    assert not sleeper.wait(0.01)
    sleeper.signal(signal.SIGINT)
    assert sleeper.wait(10)
    assert sleeper.exit_code == -signal.SIGINT


def test_a_command_inherits_only_its_three_streams(context):
    context.session.tear_down()  # The next keeper starts with the descriptor open.
    with open(os.devnull) as file:
        os.set_inheritable(file.fileno(), True)
        output = run(context, sh("ls /proc/$$/fd; true"), 10)
    assert output.stdout.read_text().split() == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("given", "seen"),
    [
        ("/", "{}/real\n"),
        ("/no/such/folder", "{}/real\n"),
        (".", "{}/real\n"),
        ("{}/link", "{}/link\n"),
        (None, ""),
    ],
)
def test_pwd_names_the_commands_folder_or_stays_unset(context, tmp_path, given, seen):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    environment = {} if given is None else {"PWD": given.format(tmp_path)}
    output = run(context, Launch(["printenv", "PWD"], tmp_path / "real", environment), 10)
    assert output.stdout.read_text() == seen.format(tmp_path)


@pytest.mark.parametrize("terminal", [None, (80, 24)])
def test_only_a_hermetic_test_gets_umask_022(context, terminal):
    def umask(**settings):
        case = replace(context.case, traits=(Settings(**settings),))
        with Context(context.session, case) as test:
            path = test.new_path()
            assert start(test, sh("umask", terminal=terminal), path).wait(10)
            return path.read_text().strip()

    callers = os.umask(0o077)
    try:
        assert [umask(), umask(hermetic=True), umask()] == ["0077", "0022", "0077"]
    finally:
        os.umask(callers)


def test_a_command_that_cannot_start_on_a_terminal_says_why(context):
    (script := context.folder / "script").write_text("not executable")
    with pytest.raises(Failed, match="Permission denied"):
        start(context, Launch([str(script)], terminal=(80, 24)))


def test_a_background_command_has_its_log_before_it_prints(context):
    start(context, Launch(["sleep", "60"], one_stream=True), log := context.new_path())
    assert log.read_bytes() == b""

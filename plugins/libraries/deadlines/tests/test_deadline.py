import contextlib
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from symtest import Cancelled, Failed, Status
from symtest_deadlines import deadline
from symtest_processes import Launch, run


def spin():
    while True:
        pass


def spin_and_catch():
    while True:
        with contextlib.suppress(Exception):
            spin()


@pytest.mark.parametrize("work", [spin, spin_and_catch])
@pytest.mark.parametrize("in_worker", [False, True])
def test_an_endless_loop_times_out_in_any_thread(context, work, in_worker):
    def bounded():
        with deadline(context, 0.01, "the check"):
            work()

    with ThreadPoolExecutor() as pool, pytest.raises(Failed) as caught:
        pool.submit(bounded).result() if in_worker else bounded()
    failure = caught.value.failure
    assert failure.message == "the check timed out after 0.01 s"
    assert (failure.kind, failure.status) == ("timeout", Status.TIMEOUT)


def test_a_block_that_swallows_everything_still_times_out(context):
    swallowing = contextlib.suppress(BaseException)
    with pytest.raises(Failed, match="timed out"), deadline(context, 0.01, "it"), swallowing:
        spin()


def test_a_block_that_ends_in_time_keeps_its_own_result_or_error(context):
    with deadline(context, 60, "it"):
        answer = 42
    assert answer == 42
    with pytest.raises(KeyError, match="own"), deadline(context, 60, "it"):
        raise KeyError("own")


def test_cancelling_ends_a_block_with_no_limit_and_refuses_the_next(context):
    with pytest.raises(Cancelled), deadline(context, None, "it"):
        threading.Timer(0.01, context.session.cancel).start()
        spin_and_catch()
    with pytest.raises(Cancelled), deadline(context, None, "it"):
        pytest.fail("entered")


def test_each_of_two_nested_blocks_reports_its_own_limit(context):
    with pytest.raises(Failed, match="outer"), deadline(context, 0.02, "outer"):
        with contextlib.suppress(Failed), deadline(context, 60, "inner"):
            spin()
        pytest.fail("went on")
    inner_fails = pytest.raises(Failed, match="inner")
    with deadline(context, 60, "outer"), inner_fails, deadline(context, 0.01, "inner"):
        spin()


def test_an_interruption_that_is_pending_as_the_block_ends_is_its_timeout(context):
    # Unpacking runs no bytecode, so the first chance of delivery is on the way out.
    naps = map(time.sleep, [0.1])
    with pytest.raises(Failed, match="timed out"), deadline(context, 0.01, "it"):
        [_] = naps
    assert run(context, Launch(["true"]), 10).exit_code == 0


def test_nothing_fires_outside_blocks_that_end_as_they_expire(context, monkeypatch):
    monkeypatch.setattr("symtest_deadlines._TICK_SECONDS", 0)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    timeouts = 0
    try:
        for turn in range(3000):
            try:
                with deadline(context, 0, "outer"), deadline(context, None, "inner"):
                    sum(each for each in range(turn % 50))
            except Failed:
                timeouts += 1
    finally:
        sys.setswitchinterval(interval)
    assert timeouts == 3000


def test_a_command_in_the_block_is_ended_and_its_keeper_serves_on(context):
    parent = Launch(["sh", "-c", "echo $PPID"])
    keeper = run(context, parent, 10).stdout.read_text()
    with pytest.raises(Failed, match="the filter timed out"), deadline(context, 0.3, "the filter"):
        run(context, Launch(["sh", "-c", "setsid sleep 60 & echo $!; wait"]), None)
    assert not psutil.pid_exists(int(context.output.stdout.read_text()))
    assert run(context, parent, 10).stdout.read_text() == keeper


def test_an_endless_conversation_with_a_command_is_ended(context):
    with pytest.raises(Failed, match="it timed out"), deadline(context, 0.05, "it"):
        run(context, Launch(["cat"], stdin=None), None, converse=lambda _: spin())


def test_an_import_is_not_left_half_done(context, tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time\ntime.sleep(0.1)\ndone = True\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(Failed), deadline(context, 0.01, "it"):
        __import__("slow_to_import")
    assert sys.modules.pop("slow_to_import").done

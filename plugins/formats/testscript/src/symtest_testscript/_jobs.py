"""Programs in the background. Their endings are judged when the script waits for them."""

import signal
import time
from collections.abc import Sequence
from pathlib import Path

from symtest import NOTHING, Context, Failed, Output, Status, SymtestError, unknown
from symtest_baselines import expect_ending
from symtest_processes import Launch, background, start
from symtest_steps import CodeCheck, check_code, joined
from symtest_steps.running import decode_output
from symtest_steps.simple_checks import CheckCode
from symtest_system import programs

from ._order import Order
from ._state import Job, Script

_SIGNALS = ("KILL", "INT")
_SETTLE_SECONDS = 0.5
_INTERRUPT_SECONDS = 2


def begin(script: Script, launch: Launch, name: str, *, must_fail: bool) -> None:
    context = script.context
    if name and any(job.name == name for job in script.jobs):
        raise SymtestError(f"a program named {name!r} is in the background already")
    process = start(context, launch, context.new_path(), context.new_path())
    script.jobs.append(Job(process, name, must_fail, context.location))
    background(context).append(process)
    context.outputs.append(Output(f"{process.command} &", None))


def wait(script: Script, order: Order) -> None:
    jobs, deadline = _chosen(script, order.args), time.monotonic() + script.timeout
    for job in jobs:
        if not job.process.wait(deadline - time.monotonic()):
            _offer([job], script.context)
            message = f"timed out after {script.timeout:g} s, waiting for {_named(job)}"
            raise Failed(message, kind="timeout", status=Status.TIMEOUT)
    script.jobs = [job for job in script.jobs if job not in jobs]
    for job in jobs:
        background(script.context).remove(job.process)
        _judge(job, script)
    if len(jobs) != 1:
        _offer(jobs, script.context)


def kill(script: Script, order: Order) -> None:
    name, args = order.option("-")
    if name not in (None, *_SIGNALS):
        raise SymtestError(unknown("signal", name, _SIGNALS))
    if args[1:]:
        raise SymtestError("usage: kill [-SIGNAL] [NAME]")
    for job in _chosen(script, args):
        script.killed.append(job)
        job.process.signal(programs.SIGNALS[f"SIG{name or 'KILL'}"])


def finish(script: Script) -> None:
    """One that has ended by itself is judged. The rest are interrupted, and not judged."""
    jobs, script.jobs = script.jobs, []
    deadline = time.monotonic() + _SETTLE_SECONDS
    for job in jobs:
        # One that is still starting may be about to fail.
        job.process.settle(deadline - time.monotonic())
    running = [job for job in jobs if not job.process.wait(0)]
    for job in running:
        job.process.signal(signal.SIGINT)
    deadline = time.monotonic() + _INTERRUPT_SECONDS
    for job in jobs:
        if job in running:
            job.process.wait(deadline - time.monotonic())
        else:
            _judge(job, script)


def _chosen(script: Script, names: Sequence[str]) -> list[Job]:
    jobs = [job for job in script.jobs if not names or job.name == names[0]]
    if names and not (jobs and names[0]):
        known = [job.name for job in script.jobs if job.name]
        raise SymtestError(unknown("background program", names[0], known))
    return jobs


def _named(job: Job) -> str:
    return f"the program of line {job.place.line}"


def _judge(job: Job, script: Script) -> None:
    context, code = script.context, job.process.exit_code or 0
    job.process.await_streams()
    _offer([job], context)
    if bool(code) != job.must_fail:
        wanted = "another" if job.must_fail else 0
        raise Failed(f"{_named(job)} exited {code}, expected {wanted}", kind="return_code")
    if job in script.killed and -code in (signal.SIGINT, programs.SIGNALS["SIGKILL"]):
        expect_ending(context, code)
    else:
        judge_ending(context, must_fail=job.must_fail)


def judge_ending(context: Context, *, must_fail: bool) -> None:
    """Of the latest program, in the background or not."""
    CheckCode().run(context, check_code("0", context.location, CodeCheck(negated=must_fail)))


def _offer(jobs: Sequence[Job], context: Context) -> None:
    """Their streams one after another, as those of the latest program."""
    streams = (_stream(jobs, number, context) for number in range(2))
    command = " & ".join(job.process.command for job in jobs) or "wait"
    code = jobs[-1].process.exit_code if jobs else 0
    context.outputs.append(Output(command, code, *streams))
    decode_output(context)


def _stream(jobs: Sequence[Job], number: int, context: Context) -> Path:
    written = [path for job in jobs if (path := job.process.streams[number]).exists()]
    return joined(written, context) if written else NOTHING

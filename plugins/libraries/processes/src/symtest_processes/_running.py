"""Running a command in the foreground or the background."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from symtest import NOTHING, Context, Failed, Output, Status

from ._launch import Launch
from ._process import STALL_SECONDS, OnOutput, Process, timed_out
from .interrupts import sheltered, this_thread

_ADVANCE_SECONDS = 0.1
_START_SECONDS = 60


@sheltered
def run(
    context: Context,
    launch: Launch,
    timeout: float | None,
    *,
    on_output: OnOutput | None = None,
    converse: Callable[[Process], object] | None = None,
    has_advanced: Callable[[Path], bool] | None = None,
) -> Output:
    """Run a command to its end, and add its output to `context.outputs`.

    Raises Failed if it cannot start or takes too long. What it leaves running ends with the scope
    that the case names. `converse` is called once it has started, within the timeout.
    `has_advanced` is asked now and then, given the file of stdout,
    and the timeout starts again when it says so.
    """
    streams = context.new_path(), context.new_path()
    followed = bool(on_output or converse)
    process = Process(context, launch, *streams, background=followed)
    if followed:
        process.follow_once_started(on_output, timeout and max(timeout, STALL_SECONDS))
    exited, begun = False, time.monotonic()
    try:
        if converse:
            this_thread().call(lambda: converse(process), sheltered=False)
        if has_advanced and timeout:
            exited = _wait_while_advancing(process, timeout, has_advanced)
        else:
            exited = process.wait(None if timeout is None else begun + timeout - time.monotonic())
        if exited and launch.awaits_streams:
            process.await_streams()
    finally:
        if not exited:
            process.end()
        elif process.has_descendants:
            scope = context.session if context.case.leftovers == "run" else context
            scope.defer(process.finish)
            _left_behind(context).append(process)
        written = [path if os.path.exists(path) else NOTHING for path in streams]
        context.outputs.append(
            Output(process.command, process.exit_code if exited else None, *written)
        )
    if not exited:
        if loss := process.take_loss():
            message = f"{timed_out(timeout)}, and {loss}"
            raise Failed(message, kind="execution_error", status=Status.ERROR)
        raise timed_out(timeout)
    return context.output


def _wait_while_advancing(
    process: Process, timeout: float, has_advanced: Callable[[Path], bool]
) -> bool:
    deadline = time.monotonic() + timeout
    while not process.wait(min(_ADVANCE_SECONDS, deadline - time.monotonic())):
        if has_advanced(process.streams[0]):
            deadline = time.monotonic() + timeout
        elif time.monotonic() >= deadline:
            return False
    return True


@sheltered
def start(
    context: Context,
    launch: Launch,
    stdout: Path = NOTHING,
    stderr: Path = NOTHING,
    on_output: OnOutput | None = None,
) -> Process:
    """Start a command that ends with the context at the latest. Output is appended to the files.

    `on_output` is called from another thread; if it raises OSError, the command is ended and `wait`
    fails. Raises Failed if the command cannot start.
    """
    # The keeper opens a file at the first output, and a caller may read it before that.
    for path in (stdout,) if launch.one_stream else (stdout, stderr):
        if path is not NOTHING and path.parent.is_dir():
            path.touch()
    process = Process(context, launch, stdout, stderr, background=True)
    process.follow_once_started(on_output, _START_SECONDS)
    return process


def has_left_processes(context: Context) -> bool:
    """Whether a command of the test left any behind, which may outlive it."""
    return bool(_left_behind(context))


def _left_behind(context: Context) -> list[Process]:
    return context.state(_left_behind, list)


def background(context: Context) -> list[Process]:
    """The test's processes that the `ready` action watches. A format adds those that it starts."""
    return context.state(__name__, list)

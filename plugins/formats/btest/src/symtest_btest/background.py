"""`background` and `kill`."""

from __future__ import annotations

import re
import signal
import threading
from pathlib import Path

from symtest import Action, Call, Context, Failed, excerpt
from symtest_processes import background, start
from symtest_steps import Invocation

from . import _transcripts
from ._commands import Background
from ._variables import Variables

_STOP_SECONDS = 10
_writing = threading.Lock()


def _running(context: Context) -> list[_Job]:
    return context.state(__name__, list)


class Start(Action):
    def run(self, context: Context, call: Call) -> None:
        order: Background = call.request
        invocation, own = order.line.with_own_variables(call.args[0], context)
        with _writing:
            transcript = _transcripts.path_of("background", context)
            title = f"Run in background[{order.number}]: {order.line.written}"
            _transcripts.append(
                transcript, [title, *_transcripts.heading(invocation, context)], context
            )
        if not invocation.found:
            name = invocation.launch.argv[0]
            raise Failed(f"cannot find the program {name!r}", kind="execution_error")
        Variables.of(context).lingering.append(own)
        Variables.of(context).publish()
        _running(context).append(job := _Job(order.number, invocation, transcript, context))
        context.defer(job.stop)


class Kill(Action):
    def run(self, context: Context, call: Call) -> None:
        number = int(call.args[0])
        if not (job := next((job for job in _running(context) if job.number == number), None)):
            raise Failed(f"no background process has the id {number}")
        job.stop()


class _Job:
    def __init__(
        self, number: int, invocation: Invocation, transcript: Path, context: Context
    ) -> None:
        self.number = number
        self._line = invocation.shown
        self._transcript = transcript
        self._context = context
        self._location = context.location
        self._unfinished = [bytearray(), bytearray()]
        self._after_return = [False, False]
        launch = invocation.launch._replace(stdin=None)
        self._process = start(context, launch, context.new_path(), context.new_path(), self._hear)
        background(context).append(self._process)
        for text in invocation.dialogue.lines if invocation.dialogue else ():
            self._write([f">> {text}"])
            self._process.write(f"{text}\n".encode(errors="surrogateescape"))

    def _hear(self, stream: int, data: bytes, _arrival: float) -> None:
        # A CRLF may arrive in two parts.
        fresh = data.removeprefix(b"\n") if self._after_return[stream] else data
        self._after_return[stream] = data.endswith(b"\r")
        *lines, rest = re.split(rb"\r\n|\r|\n", fresh)
        held = self._unfinished[stream]
        if lines:
            lines[0] = bytes(held) + lines[0]
            held.clear()
            self._write_output(lines)
        held += rest

    def _write_output(self, lines: list[bytes]) -> None:
        exact = _transcripts.is_exact(self._context)
        self._write([_transcripts.decoded(line, exact=exact) for line in lines])

    def _write(self, lines: list[str]) -> None:
        with _writing:
            _transcripts.append(self._transcript, lines, self._context)

    def stop(self) -> None:
        if self not in _running(self._context):
            return
        process = self._process
        _running(self._context).remove(self)
        background(self._context).remove(process)
        unasked = process.exit_code
        process.signal(signal.SIGINT)
        hurried = self._context.session.cancelled.is_set()
        process.end(1 if process.wait(0 if hurried else _STOP_SECONDS, stopping=True) else 0)
        self._write_output([bytes(held) for held in self._unfinished if held])
        if unasked:
            self._context.attach("transcript.background", excerpt(self._transcript).encode())
            self._context.location = self._location
            raise Failed(f"the background process {self._line!r} exited with code {unasked}")

"""`background` and `kill`."""

from __future__ import annotations

import re
import signal
import threading
from pathlib import Path

from symtest import Action, Call, Context, Failed, excerpt
from symtest_processes import Launch, start
from symtest_service import background

from . import _commands, _transcripts

_STOP_SECONDS = 10
_writing = threading.Lock()


def _running(context: Context) -> list[_Job]:
    return context.state(__name__, list)


class Start(Action):
    def run(self, context: Context, call: Call) -> None:
        first, *rest = call.args[0].split() or [""]
        number, line = (int(first), " ".join(rest)) if first.isdecimal() else (0, call.args[0])
        command = _commands.prepare(line, context)
        with _writing:
            transcript = _transcripts.path_of("background", context)
            opening = [
                f"Run in background[{number}]: {line}",
                *_transcripts.heading(line, command, context),
            ]
            _transcripts.append(transcript, opening, context)
        if command.program is None:
            raise Failed(f"cannot find the program {command.argv[0]!r}", kind="execution_error")
        _commands.lingering(context).append(command.own_variables)
        _running(context).append(job := _Job(number, line, command, transcript, context))
        context.defer(job.stop)


class Kill(Action):
    def run(self, context: Context, call: Call) -> None:
        number = int(call.args[0])
        if not (job := next((job for job in _running(context) if job.number == number), None)):
            raise Failed(f"no background process has the id {number}")
        job.stop()


class _Job:
    def __init__(
        self, number: int, line: str, command: _commands.Command, transcript: Path, context: Context
    ) -> None:
        self.number = number
        self._line = line
        self._transcript = transcript
        self._context = context
        self._location = context.location
        self._unfinished = [bytearray(), bytearray()]
        self._after_return = [False, False]
        launch = Launch(command.argv, None, command.environment, command.program, None)
        self._process = start(context, launch, context.new_path(), context.new_path(), self._hear)
        background(context).append(self._process)
        for text in map(
            _transcripts.decoded, command.stdin.read_bytes().splitlines() if command.stdin else ()
        ):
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
            self._write([*map(_transcripts.decoded, lines)])
        held += rest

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
        self._write([_transcripts.decoded(bytes(held)) for held in self._unfinished if held])
        if unasked:
            self._context.attach("transcript.background", excerpt(self._transcript).encode())
            self._context.location = self._location
            raise Failed(f"the background process {self._line!r} exited with code {unasked}")

"""`run`, `shell`, and actions from other plugins."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path

from symtest import NOTHING, Action, Call, Context, Failed, Location, Output, Status
from symtest_processes import Launch, Process, start

from . import _commands, _transcripts
from ._settings import substitute

_NOT_FOUND = -127


class Run(Action):
    def run(self, context: Context, call: Call) -> None:
        line = call.args[0]
        _finished(context).clear()
        command = _commands.prepare(line, context, shell=call.options["shell"])
        transcript = _transcripts.path_of(call.options["step"], context)
        _transcripts.append(transcript, _transcripts.heading(line, command, context), context)
        if command.program is None:
            context.outputs.append(Output(line, _NOT_FOUND))
            if call.options["exit_code"] != _NOT_FOUND:
                raise Failed(f"cannot find the program {command.argv[0]!r}", kind="execution_error")
            return
        inputs = (
            [*map(_transcripts.decoded, command.stdin.read_bytes().splitlines())]
            if command.stdin
            else []
        )
        arrivals, streams = _transcripts.Arrivals(), (context.new_path(), context.new_path())
        launch = Launch(
            command.argv,
            None,
            command.environment,
            command.program,
            None if command.stdin else NOTHING,
        )
        process = start(context, launch, *streams, arrivals.note)
        begun = time.monotonic()
        deadline = begun + (call.timeout or 0)
        sent = _feed(process, inputs, begun, deadline) if command.stdin else []
        if not (exited := process.wait(deadline - time.monotonic())):
            process.end()
        _transcripts.append(
            transcript, arrivals.merged(streams, sent, begun, time.monotonic()), context
        )
        written = (path if path.exists() else NOTHING for path in streams)
        context.outputs.append(Output(line, process.exit_code if exited else None, *written))
        if not exited:
            raise Failed(
                f"timed out after {call.timeout:g} s", kind="timeout", status=Status.TIMEOUT
            )
        _finished(context).append(call.location)


def _feed(process: Process, lines: list[str], begun: float, deadline: float) -> list[str]:
    """Returns the lines that were sent before the command ended."""
    for index in range(len(lines) + 1):
        due = begun + _transcripts.input_time(index)
        if process.wait(min(due, deadline) - time.monotonic()) or due > deadline:
            return lines[:index]
        process.write(
            f"{lines[index]}\n".encode(errors="surrogateescape") if index < len(lines) else None
        )
    return lines


class ExitCode(Action):
    def run(self, context: Context, call: Call) -> None:
        """Passes over a command that did not run to its end, since that has failed already."""
        wanted = call.options["exit_code"]
        if (
            call.location in _finished(context)
            and (code := context.observe(context.output.exit_code or 0)) != wanted
        ):
            raise Failed(f"exit code is {code}, expected {wanted}")


def _finished(context: Context) -> list[Location]:
    """Holds the place of the latest call if it ran a command to its end."""
    return context.state(__name__, list)


class CallPlugin(Action):
    """The action sees the test's variables, and what it prints goes into the transcript."""

    def run(self, context: Context, call: Call) -> None:
        _finished(context).clear()
        inner: Call = call.options["call"]
        variables = _commands.environment_of(context, str(context.folder), {})
        known = _commands.caller_and(variables, context)
        args = tuple(
            substitute(_commands.fill(arg, variables, context), known) for arg in inner.args
        )
        before, count = context.environment, len(context.outputs)
        context.environment = dict(variables)
        try:
            context.perform(replace(inner, args=args))
        finally:
            added = {
                name: value
                for name, value in context.environment.items()
                if variables.get(name) != value
            }
            context.environment = before | added
            transcript = _transcripts.path_of(call.options["step"], context)
            for output in context.outputs[count:]:
                for path in (output.stdout, output.stderr):
                    _transcripts.append(transcript, _lines(path), context)
        if context.outputs[count:]:
            _finished(context).append(call.location)


def _lines(path: Path) -> list[str]:
    return [*map(_transcripts.decoded, path.read_bytes().splitlines())]

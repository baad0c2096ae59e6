"""Running a command, for every format."""

import os
import time
from pathlib import Path

from symtest import NOTHING, Action, Call, Context, Failed, Output, Spelling
from symtest_flags import Settings
from symtest_processes import Launch, Process, cannot_start, run

from ._commands import NOT_FOUND, Command, Dialogue, Input, Invocation, Recording
from ._subjects import Text
from .shell import InShell, refuse_the_shells_own_failure


class Run(Action):
    def run(self, context: Context, call: Call) -> None:
        steps = context.case.steps
        # Once for a test, since a test may have thousands of steps.
        if context.state((__name__, "retries"), lambda: any(step.retries for step in steps)):
            from .watching import Watch

            if watch := Watch.of(context):
                watch.before_command()
        run_command(call.args, call.request, call.timeout, context)


def run_command(
    words: tuple[str, ...], command: Command, timeout: float | None, context: Context
) -> Output:
    """Adds to `context.outputs`. Raises Failed if the command cannot start or takes too long."""
    stdin = _input(command, context)
    launch = Launch(words, context.cwd, environment_of(context), None, stdin, command.one_stream)
    invocation = Invocation(launch)
    if command.lookup is not None:
        invocation = command.lookup.resolve(launch, context)
    recording = None
    if command.transcript is not None:
        recording = command.transcript.open(invocation, context)
    known = len(context.outputs)
    try:
        if not invocation.found:
            _not_found(invocation.launch.argv[0], command, context)
        elif recording or invocation.dialogue:
            _attend(invocation, recording, timeout, context)
        else:
            run(context, invocation.launch, timeout)
    finally:
        if invocation.shown and len(context.outputs) > known:
            context.outputs[-1] = context.output._replace(command=invocation.shown)
    decode_output(context)
    if isinstance(command.lookup, InShell):
        refuse_the_shells_own_failure(invocation.launch, context)
    return context.output


def decode_output(context: Context) -> None:
    """Applies the test's `output_encoding` to the latest command's output."""
    if (encoding := Settings.of(context.case).output_encoding) and encoding != "utf-8":
        from .encodings import convert_output

        convert_output(encoding, context)


def environment_of(context: Context) -> dict[str, str]:
    """Variables are filled into the values that the spec gives, and into no others."""
    if not context.variables:
        return context.environment
    given = {**context.case.default_environment, **context.case.environment}
    return {
        name: context.expand(Spelling().mark(value)) if given.get(name) == value else value
        for name, value in context.environment.items()
    }


def input_of(call: Call, context: Context) -> Path | None:
    """For an action whose line `reads`."""
    return _input(call.request, context) if isinstance(call.request, Input) else None


def _input(command: Command | Input, context: Context) -> Path:
    if (given := command.stdin) is None:
        return NOTHING
    if isinstance(given, Text):
        path = context.new_path()
        path.write_bytes((given.text + command.stdin_end).encode(errors="surrogateescape"))
        return path
    if not (path := Settings.of(context.case).find(given.path(Path()), context.folder)).is_file():
        raise Failed(f"there is no file {given.name} for stdin", fault=True)
    if not os.path.isabs(given.name) and not path.is_relative_to(context.folder):
        from .copied import warn_of_a_stale_workspace_file

        warn_of_a_stale_workspace_file(given.name, context)
    return path


def _not_found(name: str, command: Command, context: Context) -> None:
    if command.missing_program == "error":
        raise cannot_start(name, "not found on PATH or in the workspace")
    context.outputs.append(Output(name, NOT_FOUND))
    if command.missing_program == "failure":
        raise Failed(f"cannot find the program {name!r}", kind="execution_error", fault=True)


def _attend(
    invocation: Invocation, recording: Recording | None, timeout: float | None, context: Context
) -> None:
    """Run a command while its input is typed and its output is heard."""
    launch, typed = invocation.launch, invocation.dialogue
    begun, known = time.monotonic(), len(context.outputs)

    def converse(process: Process) -> None:
        nonlocal begun, typed
        begun = time.monotonic()
        if typed:
            typed = _type(typed, process, begun, timeout)

    hear = recording.hear if recording else None
    if typed:
        launch = launch._replace(stdin=None)
    try:
        run(context, launch, timeout, on_output=hear, converse=converse)
    finally:
        if recording and len(context.outputs) > known:
            recording.close(context.output, typed, begun)


def _type(dialogue: Dialogue, process: Process, begun: float, timeout: float | None) -> Dialogue:
    """Returns as much as was sent before the command ended or its time was up."""
    for index, line in enumerate([*dialogue.lines, None]):
        due = dialogue.due(index)
        if (timeout is not None and due > timeout) or process.wait(begun + due - time.monotonic()):
            return dialogue._replace(lines=dialogue.lines[:index])
        process.write(None if line is None else f"{line}\n".encode(errors="surrogateescape"))
    return dialogue

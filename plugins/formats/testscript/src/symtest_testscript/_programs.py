"""The commands that run a program."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence

from symtest import NOTHING, Context, Output, SymtestError
from symtest_processes import Launch, cannot_start, run
from symtest_steps import Command, File, Invocation
from symtest_steps.launching import launch_of
from symtest_steps.running import decode_output, run_command

from . import _jobs
from ._order import Order
from ._state import Script, Typing

_BACKGROUND = re.compile(r"&(?:(\w+)&)?", re.ASCII)
_TERMINAL_SIZE = (80, 24)
_END_OF_INPUT = b"\x04"


def execute(script: Script, order: Order) -> None:
    """A Go test's own commands are programs too, so `exec` finds ours."""
    context, args = script.context, order.args
    if (background := _BACKGROUND.fullmatch(args[-1])) and not (args := args[:-1]):
        raise SymtestError("no program comes before the &")
    own = script.vocabulary.commands.get(args[0])
    argv = (*map(context.expand, own), *args[1:]) if own else args
    stdin, typing = script.stdin, script.typing
    script.stdin, script.typing, script.terminal_output = None, None, NOTHING
    if not script.program(argv[0]):
        if not order.negated:
            raise cannot_start(argv[0], "there is no such program, or it is not executable")
        context.outputs.append(Output(shlex.join(argv), None))
        script.missing_program = argv[0]
        context.warn(f"this passes only because there is no program {argv[0]!r}")
    elif typing:
        if background:
            raise SymtestError("ttyin cannot serve a program in the background")
        _on_a_terminal(script, argv, typing, str(stdin or NOTHING))
        decode_output(context)
        _jobs.judge_ending(context, must_fail=order.negated)
    elif background:
        launch = _AsInGo().resolve(launch_of(argv, context), context).launch
        launch = launch._replace(stdin=stdin or NOTHING)
        _jobs.begin(script, launch, background[1] or "", must_fail=order.negated)
    else:
        command = Command(File(str(stdin)) if stdin else None, lookup=_AsInGo())
        run_command(argv, command, script.timeout, context)
        _jobs.judge_ending(context, must_fail=order.negated)


class _AsInGo:
    """There all three streams are pipes, and output is read until they close."""

    def resolve(self, launch: Launch, context: Context) -> Invocation:
        return Invocation(launch._replace(piped=True, awaits_streams=True))


def _on_a_terminal(script: Script, argv: Sequence[str], typing: Typing, stdin: str) -> None:
    """The terminal controls the program, whose streams a shell leads elsewhere."""
    context = script.context
    stdout, stderr = context.new_path(), context.new_path()
    line = f'exec "$@" >>{shlex.quote(str(stdout))} 2>>{shlex.quote(str(stderr))}'
    if not typing.is_stdin:
        line += f" <{shlex.quote(stdin)}"
    launch = launch_of(("/bin/sh", "-c", line, "sh", *argv), context)
    known, keys = len(context.outputs), typing.keys + _END_OF_INPUT
    try:
        launch = launch._replace(terminal=_TERMINAL_SIZE)
        run(context, launch, script.timeout, converse=lambda process: process.write(keys))
    finally:
        if len(context.outputs) > known:
            shown = context.outputs.pop()
            script.terminal_output = shown.stdout
            streams = (path if os.path.exists(path) else NOTHING for path in (stdout, stderr))
            context.outputs.append(Output(shlex.join(argv), shown.exit_code, *streams))


def set_stdin(script: Script, order: Order) -> None:
    if script.typing and script.typing.is_stdin:
        raise SymtestError("`ttyin -stdin` has given the next program its input already")
    script.stdin = script.context.new_path()
    shutil.copyfile(script.readable(order.args[0]), script.stdin)


def set_terminal(script: Script, order: Order) -> None:
    *flags, name = order.args
    if flags not in ([], ["-stdin"]):
        raise SymtestError("usage: ttyin [-stdin] FILE")
    if flags and script.stdin:
        raise SymtestError("`stdin` has given the next program its input already")
    script.typing = Typing(script.readable(name).read_bytes(), bool(flags))

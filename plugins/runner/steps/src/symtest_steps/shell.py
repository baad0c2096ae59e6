"""`shell LINE`: a line for a shell in which a pipeline fails if any part of it does.

On Windows the shell is cmd, which has no such mode.
"""

import os
import re
from typing import NamedTuple

from symtest import Action, Call, Context, Session, SymtestError
from symtest_processes import Launch, cannot_start, find_program, run
from symtest_system import programs

from ._commands import CANNOT_RUN, Command, Invocation

_SH = programs.SHELL
_PROBE_SECONDS = 60
_BAD_SYNTAX = 2
_NOT_FOR_CMD = re.compile(
    r"""
      "[^"]*" | \^. | \|\|                   # What cmd quotes, escapes, or reads as sh does.
    | (?P<other> \| | ;\s | \$[\w({?] | (?<!\S)' )  # a | b, a; b, $a and 'a'
    """,
    re.VERBOSE,
)


class Shell(Action):
    verbatim_after = 0

    def validate(self, call: Call, session: Session) -> None:
        if len(call.args) != 1 or not call.args[0].strip() or call.options:
            raise SymtestError("usage: shell LINE, with the whole line as one argument")

    def run(self, context: Context, call: Call) -> None:
        from .running import run_command

        run_command(call.args, Command(lookup=InShell()), call.timeout, context)


class InShell(NamedTuple):
    """The lookup for a command whose only word is the line."""

    def resolve(self, launch: Launch, context: Context) -> Invocation:
        (line,) = launch.argv
        if not programs.SHELL_IS_POSIX:
            _warn_of_a_line_for_sh(line, context)
            return Invocation(launch._replace(argv=programs.in_shell(line), program=_SH), line)
        program = context.session.shared(__name__, lambda: _with_pipefail(context.session))
        if program is None:
            raise cannot_start(line, f"{_SH} has no pipefail, and there is no bash")
        argv = [os.path.basename(program), "-o", "pipefail", "-c", "--", line]
        return Invocation(launch._replace(argv=argv, program=program), line)


def _warn_of_a_line_for_sh(line: str, context: Context) -> None:
    for mark in filter(None, (match["other"] for match in _NOT_FOR_CMD.finditer(line))):
        doubt = f"in which {mark[0]} is plain text"
        if mark == "|":
            doubt = "in which a pipeline has only its last part's exit code"
        context.warn(f"Windows runs this line with cmd, {doubt}; run `bash -c` if sh is meant")
        return


def refuse_the_shells_own_failure(launch: Launch, context: Context) -> None:
    """A line that never ran its program must not pass for a program that failed."""
    output = context.output
    if output.exit_code in CANNOT_RUN and context.case.expected_failure is not None:
        raise cannot_start(
            output.command, f"the shell exited {output.exit_code}, as for a missing program"
        )
    if output.exit_code == _BAD_SYNTAX and programs.SHELL_IS_POSIX:
        shell, *args = launch.argv
        with Context(context.session) as apart:
            parse = Launch([shell, "-n", *args], program=launch.program)
            if (parsed := run(apart, parse, _PROBE_SECONDS)).exit_code:
                raise cannot_start(output.command, parsed.excerpt().stderr.strip())


def _with_pipefail(session: Session) -> str | None:
    with Context(session) as context:
        if run(context, Launch([_SH, "-o", "pipefail", "-c", ":"]), _PROBE_SECONDS).exit_code == 0:
            return _SH
    path = os.pathsep.join([os.defpath, session.environment.get("PATH", os.defpath)])
    return find_program("bash", path, session.workspace)

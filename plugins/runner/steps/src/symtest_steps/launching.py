"""For an action that starts a program of the test's, as a command of its format would."""

from collections.abc import Sequence

from symtest import Context
from symtest_processes import Launch, cannot_start

from ._commands import Programs
from .running import environment_of


def launch_of(argv: Sequence[str], context: Context) -> Launch:
    """Raises Failed if the format's own lookup finds no such program."""
    launch = Launch(argv, context.cwd, environment_of(context))
    if not (programs := context.case.trait(Programs)):
        return launch
    invocation = programs.lookup.resolve(launch, context)
    if not invocation.found:
        raise cannot_start(argv[0], "no such program")
    return invocation.launch

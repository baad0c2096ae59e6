"""A test's inputs as far as its spec tells, for where they cannot be observed."""

import os
from collections.abc import Iterator
from pathlib import Path

from symtest import Case, Context, Session, SymtestError
from symtest_changed.observations import Observation
from symtest_changed.states import Input, States
from symtest_flags import Settings
from symtest_processes import find_program
from symtest_settings import input_paths
from symtest_steps import Command, File


def declared_inputs(session: Session, case: Case, states: States) -> Observation:
    inputs = [Input(path, "file") for path in _paths(case, session)]
    for what in [each for each in inputs if os.path.isdir(each.path)]:
        for folder, _, names in os.walk(what.path):
            inputs += [Input(folder, "listing")]
            inputs += (Input(os.path.join(folder, name), "file") for name in names)
    # They are read before the test, so that a save while it runs is not missed.
    return Observation({what: states.now(what) for what in inputs})


def _paths(case: Case, session: Session) -> Iterator[str]:
    settings = Settings.of(case)
    home = Path(settings.isolated_from or case.folder or os.path.dirname(case.source))
    search_path = os.pathsep.join([*settings.path, session.environment.get("PATH", "")])
    yield from input_paths(case)
    with Context(session, case) as context:
        for call in case.calls():
            yield from (each.path for each in call.baselines if not each.span)
            if isinstance(call.request, Command) and (words := _words(call.args, context)):
                yield find_program(words[0], search_path, home) or str(home / words[0])
                stdin = call.request.stdin
                words += _words((stdin.name,), context) if isinstance(stdin, File) else []
                # A script is the argument of its interpreter.
                yield from (str(home / word) for word in words if os.path.isfile(home / word))


def _words(args: tuple[str, ...], context: Context) -> list[str]:
    """A whole line is split at its spaces."""
    try:
        words = [*map(context.expand, args)]
    except SymtestError:
        return []  # Only the running test has that variable.
    return words[0].replace('"', "").split() if len(words) == 1 else words

"""The table of built-in commands, and how any other word is run."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symtest import Action, Call, Finished, Session, Skipped, Spelling, SymtestError, unknown
from symtest_steps import File, Input
from symtest_steps.lines import shape_of

from . import _checks, _files, _jobs, _programs
from ._order import Order
from ._state import Script, Vocabulary

_ANY = 1 << 30
_NO_VARIABLES = Spelling("(?!)")


class Builtin(NamedTuple):
    run: Callable[[Script, Order], None]
    usage: str
    least: int
    most: int
    takes_not: bool = False
    check: str = ""
    """What it inspects, if that is all that it does."""

    def validate(self, order: Order) -> None:
        if order.negated and not self.takes_not:
            raise SymtestError(f"{order.name} cannot be negated")
        counts = order.option("-count=")[1] if "-count" in self.usage else order.args
        if not self.least <= len(counts) <= self.most:
            raise SymtestError(f"usage: {order.name} {self.usage}")


def _skip(script: Script, order: Order) -> None:
    _jobs.finish(script)
    raise Skipped(*order.args or ["skip"])


def _stop(script: Script, order: Order) -> None:
    _jobs.finish(script)
    raise Finished


_OF_A_STREAM = Builtin(_checks.search, "[-count=N] PATTERN", 1, 1, True, "output")
_COMPARISON = Builtin(_checks.compare, "ACTUAL EXPECTED", 2, 2, True, "output")
BUILTINS = {
    "cd": Builtin(_files.change_folder, "FOLDER", 1, 1),
    "chmod": Builtin(_files.change_mode, "MODE PATH...", 2, _ANY),
    "cmp": _COMPARISON,
    "cmpenv": _COMPARISON,
    "cp": Builtin(_files.copy, "SOURCE... TARGET", 2, _ANY),
    "env": Builtin(_files.set_variables, "[NAME=VALUE...]", 0, _ANY),
    "exec": Builtin(_programs.execute, "PROGRAM [ARG...] [&]", 1, _ANY, True),
    "exists": Builtin(_checks.exists, "[-readonly] FILE...", 1, _ANY, True, "file"),
    "grep": Builtin(_checks.search, "[-count=N] PATTERN FILE", 2, 2, True, "file"),
    "kill": Builtin(_jobs.kill, "[-SIGNAL] [NAME]", 0, 2),
    "mkdir": Builtin(_files.make_folders, "PATH...", 1, _ANY),
    "mv": Builtin(_files.move, "SOURCE TARGET", 2, 2),
    "rm": Builtin(_files.remove_files, "PATH...", 1, _ANY),
    "skip": Builtin(_skip, "[MESSAGE]", 0, 1),
    "stderr": _OF_A_STREAM,
    "stdin": Builtin(_programs.set_stdin, "FILE", 1, 1),
    "stdout": _OF_A_STREAM,
    "stop": Builtin(_stop, "[MESSAGE]", 0, 1),
    "symlink": Builtin(_files.link, "FILE -> TARGET", 3, 3),
    "ttyin": Builtin(_programs.set_terminal, "[-stdin] FILE", 1, 2),
    "ttyout": _OF_A_STREAM,
    "unix2dos": Builtin(_files.unix_to_dos, "FILE...", 1, _ANY),
    "unquote": Builtin(_files.unquote, "FILE...", 0, _ANY),
    "wait": Builtin(_jobs.wait, "[NAME]", 0, 1),
}


def obey(script: Script, order: Order) -> None:
    if builtin := BUILTINS.get(order.name):
        builtin.validate(order)
        builtin.run(script, order)
    elif order.name in script.vocabulary.commands:
        _programs.execute(script, order._replace(args=(order.name, *order.args)))
    else:
        _perform(script, order)


def action_for(order: Order, vocabulary: Vocabulary, session: Session) -> Action:
    """For a word that is no command. Raises SymtestError if it is no action either."""
    names = [name for name in session.plugins.names("action") if "." not in name]
    if order.name not in names:
        words: Iterable[str] = [*BUILTINS, *vocabulary.commands, *names]
        cure = "give it a program under testscript.commands"
        raise SymtestError(f"{unknown('command', order.name, words)} ({cure})")
    return session.plugins.get(Action, order.name)


def _with_one_rest(order: Order, count: int) -> tuple[str, ...]:
    """For an action whose last argument is the rest of its line."""
    first, rest = order.args[:count], order.args[count:]
    if rest[1:] and any(word.split() != [word] for word in rest):
        raise SymtestError(f"{order.name} would lose these quotes; quote all its text as one word")
    return (*first, " ".join(rest)) if rest else first


def _perform(script: Script, order: Order) -> None:
    context = script.context
    action = action_for(order, script.vocabulary, context.session)
    verbatim_after, _, exits, reads, _ = shape_of(action, order.args)
    args = order.args if verbatim_after is None else _with_one_rest(order, verbatim_after)
    if script.typing or (script.stdin and not reads):
        raise SymtestError(f"{order.name} takes no input from the line above; use exec")
    if context.cwd:
        # An action's baselines start from $WORK, but in a script all paths follow `cd`.
        names = set(action.baselines(Call(order.name, context.location, args)))
        args = tuple(str(script.path(arg)) if arg in names else arg for arg in args)
    if order.negated and (action.check or not exits):
        raise SymtestError(f"{order.name} cannot be negated")
    call = Call(
        order.name,
        context.location,
        tuple(map(_NO_VARIABLES.mark, args)),
        check=action.check,
        timeout=script.timeout,
        request=Input(File(str(script.stdin))) if script.stdin else None,
    )
    script.stdin = None
    action.validate(call, context.session)
    known, script.has_called_an_action = len(context.outputs), True
    context.perform(call)
    if exits and len(context.outputs) > known:
        _jobs.judge_ending(context, must_fail=order.negated)
    elif order.negated:
        raise SymtestError(f"{order.name} gave no exit code, so it cannot be negated")

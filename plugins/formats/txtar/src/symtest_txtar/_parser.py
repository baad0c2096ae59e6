"""A script's lines into calls. Each line is one call, or amends the call that it stands under."""

from __future__ import annotations

from dataclasses import replace

from symtest import Action, Call, Location, SymtestError, unknown
from symtest_steps.lines import shape_of
from symtest_steps.shell import InShell, Shell

from . import _action_lines, _check_lines, _doubts, _http_lines, words
from ._draft import Draft
from .words import first_word

WORDS = _action_lines.WORDS | _check_lines.WORDS | _http_lines.WORDS
EARLY_WORDS = ("with", "include")
"""These are read before the other lines. A command or an action of that name wins."""


def parse_line(draft: Draft, text: str, place: Location) -> None:
    draft.start_line(text, place)
    word, rest = first_word(text)
    is_command = word == "exec" or word in draft.settings.commands
    if is_command and (doubt := _doubts.about_arguments(rest)):
        draft.suite.warn(doubt, place)
    if draft.of_variant and (doubt := _doubts.about_braces(rest, draft.of_variant)):
        draft.suite.warn(doubt, place)
    if draft.exit_place:
        draft.suite.warn("the lines below this one never run", draft.exit_place)
        draft.exit_place = None
    try:
        if own := draft.settings.commands.get(word):
            _action_lines.command(draft, (*own.argv, *words.split(rest)), must_pass=own.must_pass)
        elif word in WORDS:
            WORDS[word](draft, rest)
        else:
            _plugin(draft, word, rest)
    except SymtestError as error:
        draft.suite.error(error.problems[0].message, place)


def _plugin(draft: Draft, word: str, rest: str) -> None:
    plugins = draft.suite.session.plugins
    names = [name for name in plugins.names("action") if "." not in name]
    if word == "--":
        raise SymtestError("a marker is `-- NAME --`, with no spaces around it")
    if word not in names:
        draft.begin("command", amendable=False)
        known_words = [*WORDS, *EARLY_WORDS, *names, *draft.settings.commands]
        raise SymtestError(unknown("word", word, known_words))
    action = plugins.get(Action, word)
    if isinstance(action, Shell) and rest:
        # As a command it takes `stdin`, and keeps its streams in the order of writing.
        _action_lines.command(draft, (rest,), lookup=InShell())
        return
    verbatim_after, prints, exits, reads, defines = shape_of(action, rest.split())
    if prints:
        draft.begin("command", amendable=reads)
    draft.captured.update(defines)  # Even if this line is invalid, those that use them are not.
    args = words.split(rest) if verbatim_after is None else rest.split(None, verbatim_after)
    if word == "compare" and args[1:]:
        args[1] = draft.chosen(args[1])
    # An action leaves a `$` for the run to judge.
    known = tuple(draft.sample(arg) if draft.is_constant(arg) else arg for arg in args)
    action.validate(so_far := Call(word, draft.place, known, text=draft.text), draft.suite.session)
    if word == "compare" and known:
        draft.actual(known[0])
    baselines = tuple(filter(None, map(draft.baseline, action.baselines(so_far))))
    call = replace(draft.call(word, *args, check=action.check), baselines=baselines)
    if exits:
        draft.add_command(call)
    else:
        draft.add(call, "command" if prints else None)

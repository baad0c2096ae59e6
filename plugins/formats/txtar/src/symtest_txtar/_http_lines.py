"""Parsing the lines that check a response or a request."""

from collections.abc import Callable

import symtest_steps as steps
from symtest import SymtestError, unknown
from symtest_steps import Check, Text

from . import words
from ._check_lines import number_check, text_check
from ._draft import HEADER, Draft, parts
from ._messages import Header, Number, Part
from .words import first_word


def _resp(draft: Draft, rest: str) -> None:
    draft.require("http")
    what, test = first_word(rest)
    if rest.startswith("code"):
        operator, number = number_check(draft, Number("resp code"), rest)
        if operator == "==" and 300 <= int(draft.sample(number)) < 400:
            draft.amend("http", follows_redirects=False)
    elif what == "redirect":
        draft.amend("http", follows_redirects=False)
        text_check(draft, Part("resp redirect"), test)
    else:
        _part_of_message(draft, "resp", rest, ("body",), ("code", "redirect"))


def _request(draft: Draft, rest: str) -> None:
    draft.require("received")
    if rest.startswith("count"):
        number_check(draft, Number("request count"), rest)
    else:
        _part_of_message(draft, "request", rest, ("body", "query"), ("count",))


def _part_of_message(
    draft: Draft, word: str, rest: str, texts: tuple[str, ...], others: tuple[str, ...]
) -> None:
    what, test = first_word(rest)
    if what in texts:
        text_check(draft, Part(f"{word} {what}"), test)
    elif what == "header":
        name, value = parts(rf"{HEADER}\s*==\s*(.*)", test, f"{word} header NAME == TEXT")
        how = Check(
            "has line", Text(draft.mark(words.unwrap(value))), Header(word, draft.mark(name))
        )
        draft.add(steps.check(how, draft.place, kind=f"{word}_header", text=draft.text))
    else:
        raise SymtestError(unknown("part", what, [*texts, *others, "header"]))


WORDS: dict[str, Callable[[Draft, str], None]] = {"resp": _resp, "request": _request}

"""Parsing the lines that check a response or a request, or capture from a response."""

import re
from collections.abc import Callable

import symtest_steps as steps
from symtest import SymtestError, unknown
from symtest_steps import Check, Text

from . import _captures, _queries, words
from ._check_lines import number_check, text_check
from ._draft import HEADER, Draft, parts
from ._messages import Header, HeaderValues, Number, Part
from .words import NAME, first_word

_CAPTURES = {
    "capture_jq": ("QUERY", _captures.by_query),
    "capture_re": ("REGEX", _captures.by_regex),
    "capture_header": ("HEADER", _captures.by_header),
}


def _resp(draft: Draft, rest: str) -> None:
    what, test = first_word(rest)
    if what in _CAPTURES:
        _capture(draft, what, test)
        return
    draft.require("http")
    if rest.startswith("code"):
        operator, number = number_check(draft, Number("resp code"), rest)
        draft.amend("http", status_is_checked=True)
        if operator == "==" and 300 <= int(draft.sample(number)) < 400:
            draft.amend("http", follows_redirects=False)
    elif what == "redirect":
        draft.amend("http", follows_redirects=False)
        text_check(draft, Part("resp redirect"), test)
    else:
        _part_of_message(draft, "resp", rest, ("body",), ("code", "redirect", *_CAPTURES))


def _capture(draft: Draft, word: str, rest: str) -> None:
    noun, take = _CAPTURES[word]
    usage = f"resp {word} NAME {noun}"
    name, source = parts(rf"({NAME})\s+(.+)", rest, usage)
    try:
        draft.require("http")
        sample = draft.sample(source)
        if word == "capture_jq":
            _queries.query(sample)
        elif word == "capture_re":
            _captures.group_for(name, sample)
        else:
            parts(HEADER, sample, usage)
        how = _captures.FromResponse(take)
        draft.add(draft.call("txtar.capture_response", name, source, request=how))
    finally:
        draft.captured.add(name)  # Even if this line is invalid, those that use it are not.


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
        _header(draft, word, test)
    else:
        raise SymtestError(unknown("part", what, [*texts, *others, "header"]))


def _header(draft: Draft, word: str, rest: str) -> None:
    kind = f"{word}_header"
    if equality := re.fullmatch(rf"{HEADER}\s*==\s*(.*)", rest, re.DOTALL):
        name, value = equality.groups()
        how = Check(
            "has line", Text(draft.mark(words.unwrap(value))), Header(word, draft.mark(name))
        )
        draft.add(steps.check(how, draft.place, kind=kind, text=draft.text))
        return
    usage = f"{word} header NAME == TEXT | NAME [not] OPERATOR OPERAND | NAME [not] exists"
    name, test = parts(rf"{HEADER}\s+(\w.*)", rest, usage)
    header = Header(word, draft.mark(name))
    if test.split() in (["exists"], ["not", "exists"]):
        action = "txtar.header_exists" if test == "exists" else "txtar.header_absent"
        draft.add(draft.call(action, request=header, check=kind))
    else:
        text_check(draft, HeaderValues(header), test)


WORDS: dict[str, Callable[[Draft, str], None]] = {"resp": _resp, "request": _request}

"""Parsing the lines that check or capture something."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable

from symtest import SymtestError, unknown

from . import _queries, words
from ._draft import HEADER, Draft, parts
from .words import NAME, Operand, first_word

OPERATORS = ("equals", "contains", "regex", "equals_json", "equals_jq")


def _return(draft: Draft, rest: str) -> None:
    draft.of("command")["checked"] = True
    _number(draft, "return code", rest, "code")


def _number(draft: Draft, subject: str, rest: str, noun: str) -> tuple[str, str]:
    operator, number = parts(rf"{noun}\s*([=!]=)\s*(\S+)", rest, f"{subject} == N")
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", draft.sample(number)):
        raise SymtestError(f"{number!r} is not a whole number")
    draft.add(
        "number", number, check=subject.replace(" ", "_"), subject=subject, negated=operator == "!="
    )
    return operator, number


def _output(draft: Draft, rest: str) -> None:
    subject = first_word(draft.text)[0]
    command = draft.of("command")
    command["two_pipes"] = command.get("two_pipes") or subject != "output"
    _text_check(draft, subject, rest)


def _file(draft: Draft, rest: str) -> None:
    name, test = parts(
        r"""('[^']+'|"[^"]+"|\S+)\s+(.+)""",
        rest,
        "file PATH OPERATOR OPERAND | file PATH [not] exists",
    )
    name = words.unwrap(name, "'\"")
    if test.split() in (["exists"], ["not", "exists"]):
        draft.add("exists", name, check="file", negated=test != "exists")
    else:
        _text_check(draft, "file", test, draft.known(name))


def _resp(draft: Draft, rest: str) -> None:
    request = draft.of("http")
    what, test = first_word(rest)
    if rest.startswith("code"):
        operator, number = _number(draft, "resp code", rest, "code")
        request["stay"] = request.get("stay") or (
            operator == "==" and 300 <= int(draft.sample(number)) < 400
        )
    elif what == "redirect":
        request["stay"] = True
        _text_check(draft, "resp redirect", test)
    else:
        _part_of_message(draft, "resp", rest, ("body",), ("code", "redirect"))


def _request(draft: Draft, rest: str) -> None:
    draft.of("received")
    if rest.startswith("count"):
        _number(draft, "request count", rest, "count")
    else:
        _part_of_message(draft, "request", rest, ("body", "query"), ("count",))


def _part_of_message(
    draft: Draft, word: str, rest: str, texts: tuple[str, ...], others: tuple[str, ...]
) -> None:
    what, test = first_word(rest)
    if what in texts:
        _text_check(draft, f"{word} {what}", test)
    elif what == "header":
        name, value = parts(rf"{HEADER}\s*==\s*(.*)", test, f"{word} header NAME == TEXT")
        draft.add("header", name, words.unwrap(value), check=f"{word}_header", subject=word)
    else:
        raise SymtestError(unknown("part", what, [*texts, *others, "header"]))


def _text_check(draft: Draft, subject: str, test: str, path: str = "") -> None:
    operator, rest = first_word(test)
    if negated := operator == "not":
        operator, rest = first_word(rest)
    operator = "equals" if operator == "euqals" else operator
    if operator not in OPERATORS:
        raise SymtestError(unknown("operator", operator, OPERATORS))
    query = ""
    if operator == "equals_jq":
        query, rest = parts(r"""('.*?'|".*?"|[^\s'"]\S*)\s+(.+)""", rest, "equals_jq QUERY TEXT")
        _queries.query(draft.sample(query := words.unwrap(query, "'\"")))
        operand = Operand(draft.known(words.unwrap(rest)))
    else:
        operand = draft.operand(rest, "'\"" if path else "'")
    if operator == "regex" and not operand.is_file:
        _queries.regex(draft.sample(operand.template))
    if (
        operand.is_file
        and operand.template == path
        and not any(call.options.get("what") == "cd" for call in draft.calls)
    ):
        raise SymtestError("a file is compared with itself, which cannot fail")
    updatable = (
        operand.is_file
        and operator == "equals"
        and not negated
        and draft.is_constant(operand.template)
    )
    baseline = draft.baseline(draft.sample(operand.template)) if updatable else None
    draft.add(
        "text",
        operand.template,
        query,
        path,
        check=subject.replace(" ", "_"),
        baselines=(baseline,) if baseline else (),
        subject=subject,
        operator=operator,
        negated=negated,
        from_file=operand.is_file,
        filters=tuple(draft.filters),
    )


def _capture(draft: Draft, rest: str) -> None:
    word = first_word(draft.text)[0]
    name, pattern = parts(
        rf"({NAME})\s+(.+)", rest, f"{word} NAME {'QUERY' if word == 'capture_jq' else 'REGEX'}"
    )
    with contextlib.ExitStack() as afterwards:
        afterwards.callback(draft.captured.add, name)
        draft.of("command")
        (_queries.query if word == "capture_jq" else _queries.regex)(draft.sample(pattern))
        draft.add("capture", pattern, name=name, by_query=word == "capture_jq")


WORDS: dict[str, Callable[[Draft, str], None]] = {
    "return": _return,
    "output": _output,
    "stdout": _output,
    "stderr": _output,
    "file": _file,
    "resp": _resp,
    "request": _request,
    "capture_jq": _capture,
    "capture_re": _capture,
}

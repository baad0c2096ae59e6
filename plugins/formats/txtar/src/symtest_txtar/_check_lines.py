"""Parsing the lines that check or capture something."""

from __future__ import annotations

import re
from collections.abc import Callable

import symtest_re2
import symtest_steps as steps
from symtest import SymtestError, unknown
from symtest_steps import Check, Code, CodeCheck, ExitCode, File, Operator, Stream, Subject, Text

from . import _doubts, _queries, words
from ._draft import Draft, parts
from .words import NAME, READING, first_word

OPERATORS: dict[str, Operator] = {
    "equals": "equals",
    "contains": "contains",
    "regex": "matches",
    "matches": "fits pattern",
    "equals_json": "equals json",
    "equals_jq": "equals",
}


def _return(draft: Draft, rest: str) -> None:
    draft.require("command")
    draft.note_exit_code_checked()
    number_check(draft, ExitCode("return code"), rest)


def number_check(draft: Draft, subject: Code, rest: str) -> tuple[str, str]:
    noun = subject.name.split()[-1]
    operator, number = parts(rf"{noun}\s*([=!]=)\s*(\S+)", rest, f"{subject.name} == N")
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", draft.sample(number)):
        raise SymtestError(f"{number!r} is not a whole number")
    how = CodeCheck(subject, negated=operator == "!=")
    kind = subject.name.replace(" ", "_")
    draft.add(steps.check_code(draft.mark(number), draft.place, how, kind=kind, text=draft.text))
    return operator, number


def _output(draft: Draft, rest: str) -> None:
    stream = first_word(draft.text)[0]
    draft.require("command")
    if stream != "output":
        draft.amend("command", one_stream=False)
    text_check(draft, Stream(stream), rest)


def _file(draft: Draft, rest: str) -> None:
    name, test = parts(
        r"""('[^']+'|"[^"]+"|\S+)\s+(.+)""",
        rest,
        "file PATH OPERATOR OPERAND | file PATH [not] exists",
    )
    name = draft.mark(words.unwrap(name, "'\""))
    if test.split() in (["exists"], ["not", "exists"]):
        if not isinstance(steps.subject_named(name), File):
            doubt = f"this looks for a file called {name}; write ./{name} if that is meant"
            draft.suite.warn(doubt, draft.place)
        draft.add(steps.check_exists(name, draft.place, negated=test != "exists", text=draft.text))
    else:
        text_check(draft, draft.actual(name), test)


def text_check(draft: Draft, subject: Subject, test: str) -> None:
    word, rest = first_word(test)
    if negated := word == "not":
        word, rest = first_word(rest)
    word = "equals" if word == "euqals" else word
    if word not in OPERATORS:
        raise SymtestError(unknown("operator", word, OPERATORS))
    of_file = first_word(draft.text)[0] == "file"
    query = ""
    expected: File | Text
    if word == "equals_jq":
        query, rest = parts(r"""('.*?'|".*?"|[^\s'"]\S*)\s+(.+)""", rest, "equals_jq QUERY TEXT")
        _queries.query(draft.sample(query := words.unwrap(query, "'\"")))
        expected = Text(draft.mark(words.unwrap(rest)))
    else:
        expected = draft.operand(rest, "'\"" if of_file else "'")
    if isinstance(expected, File):
        expected = File(draft.chosen(expected.name))
    baseline = None
    if isinstance(expected, Text):
        if word == "regex":
            symtest_re2.regex(draft.sample(expected.text))
    elif isinstance(subject, File) and expected.name == subject.name and not draft.has_moved:
        raise SymtestError("a file is compared with itself, which cannot fail")
    elif word in ("equals", "matches") and not negated and draft.is_constant(expected.name):
        baseline = draft.baseline(draft.sample(expected.name))
    doubt = _doubts.about_operand(rest, expected) if word != "equals_json" else ""
    if doubt and negated:
        # Such a line would pass, and so could not speak for itself.
        draft.suite.warn(doubt, draft.place)
    if word == "matches" and isinstance(expected, Text):
        expected = Text(_as_pattern(expected.text))
    how = Check(
        OPERATORS[word],
        expected,
        subject,
        negated,
        tuple(draft.filters),
        READING,
        baseline_label=expected.written if baseline else None,
        search=symtest_re2.search,
        query=draft.mark(query),
        run_query=_queries.run_query if word == "equals_jq" else None,
        doubt=doubt,
    )
    kind = "file" if of_file else subject.name.replace(" ", "_")
    baselines = [baseline] if baseline else []
    draft.add(
        steps.check(
            how,
            draft.place,
            kind=kind,
            text=draft.text,
            baselines=baselines,
            timeout=draft.settings.timeout,
        )
    )


def _as_pattern(operand: str) -> str:
    """Its variables are left for the pattern to fill in, so that no value becomes a wildcard."""
    from symtest_comparing.patterns import DOLLAR

    def respelled(match: re.Match[str]) -> str:
        if match.lastindex:
            return f"${{{match[match.lastindex]}}}"
        return DOLLAR if operand.startswith(("$", "{"), match.end()) else "$"

    return "".join(re.sub(words.SPELLING.pattern, respelled, operand))  # No longer marked.


def _capture(draft: Draft, rest: str) -> None:
    word = first_word(draft.text)[0]
    by_query = word == "capture_jq"
    name, pattern = parts(
        rf"({NAME})\s+(.+)", rest, f"{word} NAME {'QUERY' if by_query else 'REGEX'}"
    )
    try:
        draft.require("command")
        compile_pattern = _queries.query if by_query else symtest_re2.regex
        compile_pattern(draft.sample(pattern))
        find = _queries.run_query if by_query else symtest_re2.search
        draft.add(draft.call("txtar.capture", name, pattern, request=find))
    finally:
        draft.captured.add(name)  # Even if this line is invalid, those that use it are not.


WORDS: dict[str, Callable[[Draft, str], None]] = {
    "return": _return,
    "output": _output,
    "stdout": _output,
    "stderr": _output,
    "file": _file,
    "capture_jq": _capture,
    "capture_re": _capture,
}

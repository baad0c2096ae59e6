"""What went wrong in a test, apart from what is particular to that test.

For each failure, the first of these that applies:

1. The error that a failed command printed, unless the baseline expects that line.
2. The words and lines that changed in a diff.
3. The fields whose numbers differ, and the other differences without their indexes.
4. The failure's message.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from symtest import Comparison, Excerpt, Failure, Result

from ._diffs import replacements
from ._evidence import Evidence

_COMPLAINT = re.compile(
    r"(?i)error|fatal|panic|exception|abort|fail|cannot|can't|denied|refused|invalid|unknown"
    r"|unrecognized|not found|no such"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_NUMBER = re.compile(r"0x[0-9a-f]+|\d+(?:\.\d+)*(?:[eE][-+]?\d+)?")
_TOKEN = re.compile(rf"[-+]?(?:{_NUMBER.pattern})|\w+|\s+|.")
_SCRATCH = re.compile(r"/\S*symtest-\w+/\d+(?:\.\w+)?")
_MOST_TOKENS = 200
"""A longer line is not aligned word by word, which takes quadratic time."""
_MANY_NUMBERS = 3


class Symptom(NamedTuple):
    kind: str
    """What tests with one cause have in common."""
    text: str


def symptoms(result: Result) -> Iterator[Symptom]:
    output, seen = None, []
    for step in result.steps:
        for outcome in step.outcomes:
            output = outcome.output or output
            if outcome.failure and outcome.failure in result.failures:
                seen.append(outcome.failure)
                yield from _of_failure(outcome.failure, outcome.comparison or Comparison(), output)
    for failure in result.failures:
        if failure not in seen:
            yield from _of_failure(failure, Comparison(), None)
    if not result.failures:
        yield Symptom(result.message, result.message)


def _of_failure(failure: Failure, comparison: Comparison, output: Excerpt | None) -> list[Symptom]:
    edits = list(replacements(failure.diff or comparison.diff))
    words = output.command.split() if output else []
    program = f"{os.path.basename(words[0])}: " if words else ""
    if output and output.exit_code and (said := _complaint(output)):
        added = [line for _, new in edits for line in new]
        is_news = any(said in _COLOUR.sub("", line) for line in added)
        if is_news or (not added and (edits or comparison.identical)):
            start = f"exit code {output.exit_code}: "
            return [Symptom(start + _general(said, words), start + said)]
    found = [*_of_edits(edits, program), *_of_comparison(comparison, program, bool(edits))]
    message = program + failure.message
    return found or [Symptom(_without_paths(message, words), message)]


def _complaint(output: Excerpt) -> str:
    """The last line that sounds like an error; else the last on stderr."""
    out, err = (
        list(filter(None, map(str.strip, _COLOUR.sub("", text).splitlines())))
        for text in (output.stdout, output.stderr)
    )
    lines = (line for line in reversed(out + err) if _COMPLAINT.search(line))
    return next(lines, err[-1] if err else "")


def _without_paths(text: str, words: list[str]) -> str:
    """Each test has its own working folder, and gives the program its own files."""
    paths = {word.strip("'\"") for word in words[1:] if re.search(r"\w\.[A-Za-z]|\w/\w", word)}
    for path in sorted(paths, key=len, reverse=True):
        text = text.replace(path, "FILE")
    return _SCRATCH.sub("FOLDER", text)


def _general(text: str, words: list[str]) -> str:
    return _NUMBER.sub("N", _without_paths(text, words))


def _of_edits(edits: list[tuple[list[str], list[str]]], program: str) -> Iterator[Symptom]:
    numbers = []
    for old, new in edits:
        if len(old) != len(new):
            yield from (_of_line("removed", line) for line in old)
            yield from (_of_line("added", line) for line in new)
            continue
        for pair in zip(old, new, strict=True):
            for before, left, right in _changed_words(*pair):
                text = f"'{left}' became '{right}'"
                if not left or not right:
                    text = f"'{left}' was removed" if left else f"'{right}' was added"
                if not (_is_number(left) and _is_number(right)):
                    yield Symptom(text, text)
                elif before:
                    yield Symptom(
                        f"the number after '{before}' changed", f"after '{before}', {text}"
                    )
                else:
                    numbers.append(Symptom(program + text, program + text))
    many = f"{program}numbers changed"
    yield from [Symptom(many, many)] if len(numbers) >= _MANY_NUMBERS else numbers


def _of_line(verb: str, line: str) -> Symptom:
    general = _general(line, []) if re.search(r"[^\W\d_]{2}", line) else line
    return Symptom(f"the line '{general}' was {verb}", f"the line '{line}' was {verb}")


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip().lstrip("+-")))


def _changed_words(old: str, new: str) -> Iterator[tuple[str, str, str]]:
    """The word that comes before each change, if any, and both sides of it."""
    left, right = _TOKEN.findall(old), _TOKEN.findall(new)
    if max(len(left), len(right)) > _MOST_TOKENS:
        yield "", old, new
        return
    matcher = SequenceMatcher(None, left, right, autojunk=False)
    for verb, start, stop, first, last in matcher.get_opcodes():
        if verb != "equal":
            before = next((each for each in reversed(left[:start]) if each[-1].isalnum()), "")
            changed = "".join(left[start:stop]), "".join(right[first:last])
            yield "" if _is_number(before) else before, *changed


def _of_comparison(comparison: Comparison, program: str, has_diff: bool) -> Iterator[Symptom]:
    fields = Evidence.of(comparison).fields or ()
    for field in fields:
        text = f"{program}values differ in {field['name'] or 'the numbers'}"
        yield Symptom(text, text)
    for position, expected, actual, kind in () if has_diff else comparison.differences:
        if fields and all(isinstance(side, int | float) for side in (expected, actual)):
            continue
        place = re.sub(r"(?<=\[)\d+|(?<=row )\d+|(?<=line )\d+", "N", position)
        change = kind.replace("_", " ")
        if expected is not None and actual is not None:
            change = f"{expected!r} became {actual!r}"
        yield Symptom(f"{place}: {change}", f"{position}: {change}")

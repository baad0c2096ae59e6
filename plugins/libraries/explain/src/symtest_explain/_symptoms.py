"""What went wrong in a test, apart from what is particular to that test.

For each failure, the first of these that applies:

1. The errors that a failed command printed, unless the baseline expects those lines.
2. The words and lines that changed in a diff. One that is abridged is like no other.
3. The fields whose numbers differ, and the other differences without their indexes.
4. The failure's message.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from symtest import Comparison, Excerpt, Failure, Result

from ._diffs import is_abridged, replacements
from ._evidence import Evidence, is_of_numbers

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
    edits = list(replacements(diff := failure.diff or comparison.diff))
    words = output.command.split() if output else []
    program = f"{os.path.basename(words[0])}: " if words else ""
    if output and output.exit_code and (said := _complaints(output)):
        added = {_COLOUR.sub("", line).strip() for _, new in edits for line in new}
        if not added.isdisjoint(said) or (not added and (edits or comparison.identical)):
            start = f"exit code {output.exit_code}: "
            return [Symptom(start + _general(line, words), start + line) for line in said]
    if is_abridged(diff) or Evidence.of(comparison).partial:
        return [Symptom(f"{failure.location}: {diff}", failure.message)]
    found = [*_of_edits(edits, program), *_of_comparison(comparison, program, bool(edits))]
    message = program + failure.message
    return found or [Symptom(_without_paths(message, words), message)]


def _complaints(output: Excerpt) -> list[str]:
    """The lines that sound like errors; else the last on stderr."""
    out, err = (
        list(filter(None, map(str.strip, _COLOUR.sub("", text).splitlines())))
        for text in (output.stdout, output.stderr)
    )
    return list(filter(_COMPLAINT.search, out + err)) or err[-1:]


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
        verb = "differ" if math.isfinite(float(field["error"])) else "are not finite"
        text = f"{program}values {verb} in {field['name'] or 'the numbers'}"
        yield Symptom(text, text)
    # A norm that is exceeded counts as one difference.
    if has_diff or comparison.count == sum(field["mismatched"] or 1 for field in fields):
        return
    if fields:
        yield Symptom(text := "more than the values differs", text)
    for difference in comparison.differences:
        position, expected, actual, kind = difference
        if fields and is_of_numbers(difference):
            yield Symptom(text := kind.replace("_", " "), text)
            continue
        place = re.sub(r"(?<=\[)\d+|(?<=row )\d+|(?<=line )\d+", "N", position)
        change = kind.replace("_", " ")
        if expected is not None and actual is not None:
            change = f"{expected!r} became {actual!r}"
        yield Symptom(f"{place}: {change}", f"{position}: {change}")

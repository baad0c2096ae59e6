"""Cures for lines of text. A mask is allowed only if all that it covers was seen to vary."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symtest import Context, SymtestError
from symtest_comparing import Chain, quote
from symtest_comparing.noise import (
    ALARMING,
    hides_a_count,
    is_flake,
    is_relative,
    rounding_tolerance,
    widen,
)
from symtest_edit import Cure
from symtest_explain import common_start

Runs = list[list[str]]

MAX_FILTERS = 30
_STANDARD = ("timestamps", "uuids", "addresses", "pids", "ports", "durations")
_DECIMAL = r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
_SHAPES = (
    r"symtest-\w+/\d+",
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?",
    r"\d\d:\d\d:\d\d(?:[.,]\d+)?",
    r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    rf"-?{_DECIMAL}(?=[a-z]{{0,2}}\b)",
    r"\w+",
)
_TOKEN = re.compile("|".join([*_SHAPES, r"\s+", "."]))
_WITH_DIGIT = re.compile(r"\w*\d[\w.]*")
_MASK_WORD = re.compile(r"<[A-Z]+>")


class Syntax(NamedTuple):
    """What masked text must still be. By default it may be anything."""

    word: str = "<VARIES>"
    """What stands in for a value."""
    allows: Callable[[list[str]], bool] = lambda lines: True
    lead: Callable[[str], str] = lambda before: ""
    """Given a line up to a value, a regex for the value's name in any layout; may be empty."""


_ANY_TEXT = Syntax()


def cure_text(
    runs: Runs, context: Context, *, takes_tolerance: bool, syntax: Syntax = _ANY_TEXT
) -> Cure:
    cure, original = Cure(), runs

    def use(chain: str) -> None:
        nonlocal runs
        cure.filters.append(chain)
        runs = filtered(runs, chain, context)
        if len(cure.filters) > MAX_FILTERS:
            raise SymtestError(f"it would take over {MAX_FILTERS} filters")

    for name in _STANDARD:
        masked = filtered(runs, name, context)
        if _masks_only_noise(runs, masked) and all(map(syntax.allows, masked)):
            use(name)
    for chain in _drops(runs):
        use(chain)
    if len({*map(len, runs)}) > 1:
        raise SymtestError(
            f"the number of lines varies from {min(map(len, runs))} to {max(map(len, runs))}"
        )
    if shuffled := _is_shuffled(runs):
        runs = _aligned(runs)
    tolerant = takes_tolerance and not shuffled
    row = 0
    while row < len(runs[0]):
        if mask := _mask_for(row, runs, cure if tolerant else None, syntax):
            use(mask)
            if shuffled:  # The noise that is now masked may have decided the order.
                runs, row = _aligned(runs), 0
        else:
            row += 1
    if shuffled:
        cure.filters.append("sort")
    if runs != original and not any(re.search(r"\w", _MASK_WORD.sub("", line)) for line in runs[0]):
        raise SymtestError("everything varies, so nothing would be left to check")
    return cure


def filtered(runs: Runs, chain: str, context: Context) -> Runs:
    return [list(Chain.parse([chain]).lines(lines, context)) for lines in runs]


def _masks_only_noise(before: Runs, after: Runs) -> bool:
    """Whether a standard filter covers something, and no text that every run has in that line."""

    def covered(lines: list[str], masked: list[str]) -> set[tuple[str, int, str]]:
        found: set[tuple[str, int, str]] = set()
        for line, result in zip(lines, masked, strict=True):
            if line != result:
                parts = re.fullmatch("(.*?)".join(map(re.escape, _MASK_WORD.split(result))), line)
                texts = enumerate(parts.groups() if parts else [line])
                found |= {(result, *each) for each in texts if not _MASK_WORD.fullmatch(each[1])}
        return found

    pieces = [*map(covered, before, after)]
    return any(pieces) and not set.intersection(*pieces)


def _skeleton(line: str) -> str:
    return _WITH_DIGIT.sub("0", line)


def _drops(runs: Runs) -> Iterator[str]:
    """Lines that come a varying number of times, such as progress reports."""
    counts = [Counter(map(_skeleton, lines)) for lines in runs]
    if len({*map(len, runs)}) == 1:
        return
    for shape in sorted({shape for count in counts for shape in count}):
        if len({count[shape] for count in counts}) > 1:
            if re.search(ALARMING, shape, re.I) or not re.search(r"[^\W\d]{3}", shape):
                example = next(line for lines in runs for line in lines if _skeleton(line) == shape)
                raise SymtestError(f"lines like {example!r} come and go")
            yield "drop " + quote("^" + r"\w*\d[\w.]*".join(map(literal, shape.split("0"))) + r"\Z")


def _is_shuffled(runs: Runs) -> bool:
    """Whether some lines change places, whatever else varies. A mask would hide their content."""
    shapes = [[*map(_skeleton, lines)] for lines in runs]
    counts = [*map(Counter, shapes)]
    steady = {shape for shape, n in counts[0].items() if all(each[shape] == n for each in counts)}
    if _differ_only_in_order([[shape for shape in each if shape in steady] for each in shapes]):
        return True
    # Lines of one shape, such as `job 1` and `job 2`, are told apart by their numbers.
    columns = [*map(_numbers_by_place, runs)]
    return any(_differ_only_in_order([each[place] for each in columns]) for place in [*columns[0]])


def _numbers_by_place(lines: list[str]) -> defaultdict[tuple[str, int], list[str]]:
    """For each shape of line and each position in it, the numbers that stand there."""
    found = defaultdict(list)
    for line in lines:
        shape = _skeleton(line)
        for position, number in enumerate(_WITH_DIGIT.findall(line)):
            found[shape, position].append(number)
    return found


def _differ_only_in_order(lists: Sequence[list[str]]) -> bool:
    first = lists[0]
    return any(each != first for each in lists) and all(
        Counter(each) == Counter(first) for each in lists
    )


def _aligned(runs: Runs) -> Runs:
    return [sorted(lines, key=lambda line: (_skeleton(line), line)) for lines in runs]


def _mask_for(row: int, runs: Runs, tolerating: Cure | None, syntax: Syntax) -> str | None:
    """A replacement for the first thing that varies in a line. Rounding widens a tolerance."""
    lines = [each[row] for each in runs]
    if len(set(lines)) == 1:
        return None
    tokens = [_TOKEN.findall(line) for line in lines]
    if not _alike(tokens):
        tokens = [
            re.findall(r"[^\s\"'=:,;()<>]+=*(?!\S)|[^\s\"'=:,;()<>]+|\s+|.", line) for line in lines
        ]
    if len({*map(len, tokens)}) > 1:
        raise SymtestError(_varies(row, lines))
    if _words_change_places(tokens):
        raise SymtestError(f"{_varies(row, lines)}; no filter sorts the words within a line")
    for column, values in enumerate(zip(*tokens, strict=True)):
        if len(set(values)) == 1:
            continue
        limits = (
            rounding_tolerance([*map(float, values)]) if _all(rf"-?{_DECIMAL}", values) else None
        )
        if limits and tolerating is not None and not hides_a_count(limits, map("\n".join, runs)):
            widen(tolerating.options, limits)
            continue
        steady, pattern = _pattern(values, rounding=is_relative(limits or {}))
        before = "".join(tokens[0][:column])
        if not pattern:
            raise SymtestError(_varies(row, lines))
        if _counts_trouble(before, values, "".join(tokens[0][column + 1 :])):
            raise SymtestError(f"{_varies(row, lines)}; a mask would hide that count")
        lead = syntax.lead(before + steady)
        if lead and _covers_only_noise(named := f"({lead}){pattern}", runs, row):
            return f"replace {quote(named)} \\g<1>{syntax.word}"
        for anchored in _anchored(before, steady, pattern, tokens[0][column + 1 :]):
            if _covers_only_noise(anchored, runs, row):
                return f"replace {quote(anchored)} {syntax.word}"
        raise SymtestError(_varies(row, lines))
    return None


def _words_change_places(tokens: list[list[str]]) -> bool:
    """Whether every run has the same two or more words among those that vary, as a set prints."""
    varying = [values for values in zip(*tokens, strict=True) if len(set(values)) > 1]
    of_each_run = [set(filter(str.strip, words)) for words in zip(*varying, strict=True)]
    return bool(varying) and len(set.intersection(*of_each_run)) > 1


def _counts_trouble(before: str, values: Sequence[str], after: str) -> bool:
    """`errors: 3` or `3 failed`. A longer number there is more likely an id."""
    neighbours = [*re.findall(r"\w+", before)[-1:], *re.findall(r"\w+", after)[:1]]
    return _all(r"\d{1,2}", values) and any(re.search(ALARMING, word, re.I) for word in neighbours)


def _alike(tokens: list[list[str]]) -> bool:
    marks = {tuple(token for token in each if not re.search(r"\w|\s", token)) for each in tokens}
    return len(marks) == len({*map(len, tokens)}) == 1


def _all(pattern: str, values: Sequence[str]) -> bool:
    return all(re.fullmatch(pattern, value) for value in values)


def _pattern(values: Sequence[str], *, rounding: bool) -> tuple[str, str]:
    """The start that all values share, and a regex for the rest; none for a flake."""
    if rounding and "." in (steady := common_start(values)[:-1]):
        return steady, r"\d*"
    few = len(set(values)) < len(values) * 0.8
    if _all(r"\s+", values):
        return "", " +"
    if is_flake(values):
        return "", ""
    if _all(rf"-?{_DECIMAL}", values):
        is_signed = any(value.startswith("-") for value in values)
        return "", f"-?{_DECIMAL}" if is_signed else _DECIMAL
    for shape in _SHAPES[:4]:
        if _all(shape, values):
            return "", shape
    if few and not any(re.search(r"\d", value) for value in values):
        return "", ""
    # A name such as tmpx1y2 or worker_7 keeps the part that a person wrote.
    steady = re.sub(
        r"[^\W\d_]?[\d].*|(?<=[_/-])[a-zA-Z]{1,2}$|^[a-zA-Z]{1,2}$", "", common_start(values)
    )
    rest = [value.removeprefix(steady) for value in values]
    return steady, next(
        shape for shape in ("[0-9a-f]+", r"\w+", r"[^\s\x22\x27,;)>]+", ".*") if _all(shape, rest)
    )


def _anchored(before: str, steady: str, pattern: str, after: list[str]) -> Iterator[str]:
    """From the anchor that serves the most lines to the one that serves only this."""
    if word := re.search(r"[^\W\d]{2,}\W*\Z", before[-40:]):
        yield f"(?<={literal(word[0] + steady)}){pattern}"
    if not steady and (next_word := re.match(r"\W*[^\W\d]{2,}", "".join(after))):
        yield rf"(?<![\w.]){pattern}(?={literal(next_word[0])})"
    start = f"(?<=^{literal(before + steady)})" if before + steady else "^"
    yield start + pattern
    yield rf"{start}{pattern}(?={literal(''.join(after))}\Z)"


def _covers_only_noise(pattern: str, runs: Runs, row: int) -> bool:
    find = re.compile(pattern).finditer
    for number, lines in enumerate(zip(*runs, strict=True)):
        matches = [[match[0] for match in find(line)] for line in lines]
        if len({*map(len, matches)}) > 1 or (number == row and not matches[0]):
            return False
        if any(len(set(texts)) == 1 for texts in zip(*matches, strict=True)):
            return False
    return True


def literal(text: str) -> str:
    """Without the characters that some spec format would expand."""
    escaped = re.sub(r"[.^*+?()\[\]\\]", r"\\\g<0>", text)
    return re.sub(r"[${}|\"'\x00-\x1f]", lambda match: f"\\x{ord(match[0]):02x}", escaped)


def _varies(row: int, lines: list[str]) -> str:
    first, second = sorted([*dict.fromkeys(lines)][:2])
    return f"line {row + 1} is {first[:200]!r} in one run and {second[:200]!r} in another"

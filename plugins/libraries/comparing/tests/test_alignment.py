"""Lines against patterns of any spelling. Here a pattern is a regex, and `...` is a gap."""

import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest_comparing.alignment import LinePattern, _aligning, align, fits

seeded = settings(max_examples=200, derandomize=True, deadline=None)
patterns = st.lists(st.sampled_from(["a", "a", "b", "c", "[ab]", ".", "..."]), max_size=14)
texts = st.lists(st.sampled_from("aabc"), max_size=30)


@cache
def item(written):
    return None if written == "..." else LinePattern(written, re.compile(written).fullmatch)


def items(written):
    return [item(each) for each in written]


def naively(written, lines):
    regex = "".join(".*" if each == "..." else each for each in written)
    return bool(re.fullmatch(regex, "".join(lines)))


def most_kept(written, lines):
    @cache
    def best(i, j):
        if i == len(written) or j == len(lines):
            return 0
        kept = bool(item(written[i]) and item(written[i]).matches(lines[j]))
        return max(best(i + 1, j), best(i, j + 1), kept + best(i + 1, j + 1))

    return best(0, 0)


def updated(written, lines):
    steps = align(items(written), lines)
    assert [at for step in steps for at in step.lines] == list(range(len(lines)))
    used = [step.item for step in steps if step.item is not None]
    assert sorted(used) == used and set(used) == set(range(len(written)))
    return [
        each
        for step in steps
        for each in ([written[step.item]] if step.holds else [lines[at] for at in step.lines])
    ]


@seeded
@given(patterns, texts, st.booleans())
def test_the_verdict_is_that_of_a_naive_matcher(written, lines, is_open):
    written = ["...", *written, "..."] if is_open else written
    assert fits(items(written), lines) == naively(written, lines)


@seeded
@given(patterns, texts)
def test_an_alignment_keeps_all_that_can_be_kept(written, lines):
    steps = align(items(written), lines)
    assert all(step.holds for step in steps) == naively(written, lines)
    kept = sum(step.holds and written[step.item] != "..." for step in steps)
    assert kept == most_kept(written, lines)
    assert naively(updated(written, lines), lines)


@seeded
@given(patterns, texts)
def test_so_does_one_that_is_cut_into_regions_give_a_pattern_that_fits(written, lines):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_aligning, "_FREE_CELLS", 0)
        patch.setattr(_aligning, "_CELLS_PER_LINE", 0)
        assert naively(updated(written, lines), lines)


@pytest.mark.parametrize(
    ("written", "lines", "expected"),
    [
        ("a|...|total 3", "a|x|y|total 4", "a|...|total 4"),
        ("...|total 3|...", "x|total 4|y", "...|total 4|..."),
        ("...|total 3", "x|total 4|bye", "...|total 4|bye"),
        ("a|total 3|...", "a|new|total 4|x", "a|new|total 4|..."),
        ("...|ok", "x|FAILED", "...|FAILED"),
        ("...|a|b|...", "x|a|new|b|y", "...|a|new|b|..."),
        ("...|a|b|c|...", "x|a|c|y", "...|a|c|..."),
        ("a|...|b|c", "a|x|c|y|z|b", "a|...|c|...|b"),
    ],
)
def test_a_gap_never_takes_a_changed_line(written, lines, expected):
    assert "|".join(updated(written.split("|"), lines.split("|"))) == expected


def counted(written):
    """Items that count how often they are tried."""
    tries = [0]

    @cache
    def counting(text):
        def matches(line):
            tries[0] += 1
            return item(text).matches(line)

        return item(text) and LinePattern(text, matches)

    return [counting(each) for each in written], tries


SIZE = 3000
HARD = {
    "a long block that almost fits": (["...", *["a"] * (SIZE // 2), "b", "..."], ["a"] * SIZE),
    "runs that are too short": (["...", *["a"] * 300, "..."], (["a"] * 299 + ["b"]) * 10),
    "many gaps": ([*["a", "..."] * (SIZE // 2), "b", "..."], ["a"] * SIZE),
}


@pytest.mark.parametrize("name", HARD)
def test_repetition_does_not_multiply_the_work(name):
    written, lines = HARD[name]
    pattern, tries = counted(written)
    assert not fits(pattern, lines)
    assert tries[0] < 10 * SIZE
    align(pattern, lines)
    assert tries[0] < 100 * SIZE


@pytest.mark.parametrize(
    "record", [["begin {n}", "status ok", "end"], ["begin", "status ok", "end"]]
)
def test_a_long_text_changes_only_where_it_differs(record):
    written, lines = [], []
    for n in range(1000):
        block = [line.format(n=n) for line in record]
        written += [*block, "..."]
        lines += [*block, *["noise"] * (n % 4)]
    expected = list(written)
    places = [at for at, line in enumerate(lines) if line == "status ok"]
    for n in (7, 500, 501, 998):
        lines[places[n]] = expected[4 * n + 1] = "status bad"
    assert updated(written, lines) == expected

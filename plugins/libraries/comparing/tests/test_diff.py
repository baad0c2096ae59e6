import random

import pytest

from symtest_comparing.diff import Held, align, diff_lines


def edited(lines, chance, count):
    lines = list(lines)
    for _ in range(count):
        at, size = chance.randrange(len(lines)), chance.choice([1, 1, 3, 700, 1500])
        added = [f"new {chance.random()}\n" for _ in range(chance.choice([0, 1, size]))]
        lines[at : at + chance.choice([0, 1, size])] = added
    return lines


@pytest.mark.parametrize("period", [1, 50, 30_000])
@pytest.mark.parametrize("seed", range(5))
def test_the_edits_of_a_long_file_turn_it_into_the_other(period, seed):
    old = [f"line {number % period}\n" for number in range(30_000)]
    new = edited(old, random.Random(seed), 2)
    edits, complete = align(*Held.pair(old, new))
    for before, after in reversed(edits):
        old[before.start : before.stop] = new[after.start : after.stop]
    assert complete and old == new


def test_scattered_edits_of_a_long_repetitive_file_are_each_found_at_their_line():
    old = [f"iteration {number % 50}\n" for number in range(40_000)]
    new = list(old)
    new.insert(35_000, "extra\n")
    del new[20_000]
    new[5_000] = new[5_003] = "changed\n"
    assert [(each.position, each.kind) for each in diff_lines(old, new).differences] == [
        ("line 5001", "content"),
        ("line 5004", "content"),
        ("line 20001", "missing"),
        ("line 35000", "extra"),
    ]


def test_a_lost_block_that_is_longer_than_its_surroundings_is_one_edit():
    old = [f"line {number}\n" for number in range(40_000)]
    edits, _ = align(*Held.pair(old, old[:3_000] + old[6_000:]))
    assert edits == [(range(3_000, 6_000), range(3_000, 3_000))]

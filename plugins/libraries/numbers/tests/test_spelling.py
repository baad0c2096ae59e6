import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest_numbers import EXACT, USUAL, Rule, Tolerance, is_number, split_numbers, to_float
from symtest_numbers.tally import Tally

quick = settings(derandomize=True, deadline=None, max_examples=60)


def judged(old, new, rule):
    tally = Tally()
    tally.add_words([old], [new], rule, "item {}".format)
    return tally


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.2500000+130 -0.2500000-130 2.5000-101", [0.25e130, -0.25e-130, 2.5e-101]),
        ("0.25+130-0.25+131", [0.25e130, -0.25e131]),
        ("1.5d0 1.5D3 1.5Q+130 2.e3", [1.5, 1500, 1.5e130, 2000]),
        ("  12-1.0E+00-2.0E-17", [12, -1, -2e-17]),
        ("1.2345-100.5", [1.2345, -100.5]),
        ("[1. -2.] 3.+4.j", [1, -2, 3, 4]),
        ("1.5-100 0.0001-100", [1.5, 0.0001]),
        ("10-200", [10, 200]),
        ("1D+130 node12 1.2.3 1.5e3_x", []),
    ],
)
def test_the_numbers_within_text(text, values):
    assert list(map(to_float, split_numbers(text)[1])) == values


def test_a_range_or_a_date_in_a_cell_is_no_number():
    assert not any(map(is_number, ["1.5-100", "0.0001-100", "2026-100", "1.2025-2026", "1+100"]))


@quick
@given(st.lists(st.sampled_from([*"01.-+ eDj],x", "100", "0.2500", "nan"])).map("".join))
def test_splitting_loses_only_padding_and_finds_only_numbers(text):
    words, numbers = split_numbers(text)
    joined = "".join(word + number for word, number in zip(words, [*numbers, ""], strict=True))
    assert joined.replace(" ", "") == text.replace(" ", "")
    assert all(is_number(number) and judged(number, number, EXACT).total == 0 for number in numbers)


@pytest.mark.parametrize(
    ("old", "new", "rule", "same"),
    [
        ("52000000000.000001", "52000000000.000002", EXACT, False),
        ("52000000000.000001", "52000000000.0000010", EXACT, True),
        ("52000000000.000001", "52000000000.000002", Rule(0, 1e-9), False),
        ("52000000000.000001", "52000000000.000002", Rule(0, 2e-6), True),
        ("0.1", "0.10000000000000001", EXACT, True),
        ("0.1", "0.10000000000000000001", EXACT, False),
        ("1e-400", "2e-400", Rule(1e-3, 0), False),
        ("1e-400", "1.0001e-400", Rule(1e-3, 0), True),
        ("1e-400", "0", EXACT, False),
        ("1e-400", "0", USUAL, True),
        ("1e400", "inf", USUAL, False),
        ("1e" + "9" * 20, "2e" + "9" * 20, USUAL, False),
        ("1e" + "9" * 20, "1e" + "9" * 20, USUAL, True),
    ],
)
def test_digits_that_a_double_drops_still_count(old, new, rule, same):
    assert (judged(old, new, rule).total == 0) == same


def test_no_tolerance_is_suggested_for_an_error_that_a_double_cannot_hold():
    assert "too small for a double" in judged("1e-400", "2e-400", EXACT).summary()


@quick
@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(16, 30))
def test_printings_of_one_double_match_until_a_digit_changes(value, digits):
    long = f"{value:.{digits}e}"
    assert judged(repr(value), long, EXACT).total == 0
    assert judged(long, long.replace("e", "13e"), EXACT).total == (
        not f"{value:.{digits + 2}e}".startswith(long.partition("e")[0] + "13")
    )


@pytest.mark.parametrize(
    ("options", "old", "new", "warning"),
    [
        ({"rtol": 1e-12}, "1.6e-19", "-9.9e-9", "default atol 1e-08"),
        ({"atol": 1e-12}, "1000.0", "1000.001", "default rtol 1e-05"),
        ({"rtol": 1e-3}, "1.6e-19", "1.6001e-19", None),
        ({"rtol": 1e-12, "atol": 1e-8}, "1.6e-19", "-9.9e-9", None),
        ({"rtol": 1e-12, "data_filter": "abs>1e-6"}, "1.6e-19", "-9.9e-9", None),
        ({}, "1.6e-19", "-9.9e-9", None),
    ],
)
def test_a_default_that_decides_is_named(context, options, old, new, warning):
    rule, whole = Tolerance(**options).over(USUAL), Tally()
    whole.merge(judged("5.0", "5.0", rule))
    whole.merge(judged(old, new, rule))
    assert whole.comparison(context).identical
    assert [warning in each.message for each in context.warnings] == ([True] if warning else [])


def test_a_default_is_not_named_in_a_failure(context):
    tally = judged("1e-19", "1e-9", rule := Tolerance(rtol=1e-12).over(USUAL))
    tally.merge(judged("1", "2", rule))
    assert tally.comparison(context).count == 1
    assert not context.warnings

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest_numbers import EXACT, Rule, Tolerance, is_number, tally

quick = settings(derandomize=True, deadline=None)
FLOATS = st.floats(-1e6, 1e6) | st.sampled_from(
    [0.0, -0.0, 1.0, 1.05, math.nan, math.inf, -math.inf]
)
RULES = st.builds(
    lambda rtol, atol: Rule(rtol, atol),
    st.sampled_from([0, 1e-5, 0.125, 4]),
    st.sampled_from([0, 1e-8, 1]),
)


def judge(old, new, rule, **options):
    made = tally.Tally(**options)
    made.add(np.asarray(old), np.asarray(new), rule, str)
    return made


def plainly_matches(a, b, rule):
    if not (math.isfinite(a) and math.isfinite(b)):
        return a == b or (math.isnan(a) and math.isnan(b))
    return abs(a - b) <= max(rule.rtol * max(abs(a), abs(b)), rule.atol)


@quick
@given(
    st.lists(st.tuples(FLOATS, FLOATS), min_size=1, max_size=40),
    RULES,
    st.integers(1, 9),
    st.booleans(),
)
def test_fast_paths_agree_with_the_formula_whatever_the_block(pairs, rule, block, analyse):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "BLOCK", block)
        found = judge(*zip(*pairs, strict=True), rule, analyse=analyse)
    wanted = [str(n) for n, pair in enumerate(pairs) if not plainly_matches(*pair, rule)]
    assert [difference.position for difference in found.listed] == wanted


@quick
@given(
    st.integers(-(2**63), 2**63 - 1),
    st.integers(-(2**63), 2**63 - 1),
    st.sampled_from([0, 1, 2.0**63]),
)
def test_integers_neither_round_nor_wrap(a, b, atol):
    for other in (b, a ^ 1):
        assert (judge([a], [other], Rule(0, atol)).total == 0) == (abs(a - other) <= Fraction(atol))


def test_a_tally_that_may_not_have_seen_every_field_suggests_only_an_rtol():
    assert judge([1.0, 2.0], [1.0, 2.02], EXACT).summary().endswith("pass with rtol 0.01")
    assert "no tolerance is suggested" in judge([1.0, 0.0], [1.0, 1e-17], EXACT).summary()


def test_words_too_large_for_a_float_keep_their_digits():
    made = tally.Tally()
    old = ["9007199254740993", "1e999", "1.5D+00", "inf", "1e20"]
    made.add_words(
        old, ["9007199254740992", "2e999", "1.5", "Infinity", "1" + "0" * 20], EXACT, str
    )
    assert [difference.position for difference in made.listed] == ["0", "1"]


def test_a_filter_that_skips_everything_warns(context):
    rule = Tolerance(data_filter="abs > 10").over(EXACT)
    assert judge([1.0], [2.0], rule).comparison(context).identical
    assert "skipped every number" in context.warnings[0].message
    assert judge([1.0, 1.0], [math.nan, 50.0], rule).total == 2
    either = Tolerance(filter_mode="either").over(rule)
    assert judge([1.0, 1.0], [math.nan, 50.0], either).total == 1


@pytest.mark.parametrize(
    "options", [{"rtol": -1}, {"atol": math.nan}, {"rtol": math.inf}, {"data_filter": "=>1"}]
)
def test_bad_tolerances_are_refused(options):
    with pytest.raises(SymtestError):
        Tolerance(**options)


def test_what_is_a_number():
    assert all(map(is_number, ["1", " -1.5e3 ", ".5", "5.", "1.5D+00", "-NaN", "Infinity"]))
    assert not any(map(is_number, ["", "1,5", "1_23", "1D2", "0x10", "٣", "1e", "1\n"]))

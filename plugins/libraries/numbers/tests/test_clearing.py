"""A quick proof may give up, but must never pass what the ordinary way fails."""

from hypothesis import given, settings
from hypothesis import strategies as st

from symtest_numbers import Rule, pair_numbers
from symtest_numbers.clearing import texts_surely_match
from symtest_numbers.tally import Tally

WORDS = ["1.0", "1.0000001", "1.1", "-1.0", "+1", "1.", "01", "1e0", "0", "-0.0", "1e-400", "1e400"]
WORDS += [
    "2e400",
    "nan",
    "inf",
    "1D0",
    "1-1",
    "1.5-100",
    "x",
    "x1",
    "1_0",
    "e",
    "-",
    ".",
    "1\0",
    "é",
]
GAPS = [" ", "  ", "\t", "\n", " \n", "\n\n", ",", ", ", " ,", "=", "(", "]", ":", "/", "\f", ""]
PIECES = st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS))
RULES = st.sampled_from([Rule(1e-6, 0), Rule(0, 1e-6), Rule(1e-17, 0), Rule(3, 0)])


def ordinarily_match(old, new, rule):
    if not (paired := pair_numbers(old, new)):
        return False
    tally = Tally()
    tally.add_words(paired[1], paired[2], rule, str)
    return not tally.total


@settings(derandomize=True, deadline=None, max_examples=1000)
@given(st.lists(PIECES, min_size=1, max_size=5), st.data(), RULES)
def test_a_proof_is_sound(pieces, data, rule):
    old = [part for piece in pieces for part in piece]
    new = list(old)
    for at in data.draw(st.lists(st.integers(0, len(old) - 1), min_size=1, max_size=2)):
        new[at] = data.draw(st.sampled_from(GAPS if at % 2 else WORDS))
    if texts_surely_match("".join(old), "".join(new), rule):
        assert ordinarily_match("".join(old), "".join(new), rule)


def test_the_usual_output_of_a_solver_is_proved():
    old = "step 1: t =  0.5, u=(1.0E+00, -0.000) nan\n"
    assert texts_surely_match(old, "step 1: t = 0.5000001, u=(1.0,  0.0) nan\n", Rule(1e-6, 0))
    assert not texts_surely_match(old, old.replace("0.5", "0.6"), Rule(1e-6, 0))

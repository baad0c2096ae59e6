"""Tolerances that ask about a field as a whole, and what a failure says of each field."""

import math
import re
import struct
from unittest import mock

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import SymtestError, configure
from symtest_explain import Evidence
from symtest_numbers import EXACT, USUAL, FieldOptions, Policy, in_passes, tally

quick = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
VALUES = st.floats(-1e3, 1e3).map(lambda value: round(value, 3)) | st.sampled_from([0.0, 1e-12])
SPECIAL = st.sampled_from([math.nan, math.inf, -math.inf])
FACTORS = st.sampled_from([1, 1, 1 + 1e-9, 1.001, 1.02, 1.5, -1])
NOISE = st.sampled_from([0, 0, 1e-17, -1e-9, 1e-3])
PAIRS = st.builds(lambda x, factor, noise: (x, x * factor + noise), VALUES, FACTORS, NOISE)
FIELD = st.lists(PAIRS, min_size=1, max_size=8)
ODD_FIELD = st.lists(PAIRS | st.tuples(SPECIAL, SPECIAL | VALUES), min_size=1, max_size=8)


def judge(context, fields, default=EXACT, **given):
    """`fields` maps each name to the baseline's values and the result's."""
    options = configure(FieldOptions, given)

    def read(current):
        policy = Policy(options, options.tolerances, default=default)
        policy.learn(fields)
        for name, sides in fields.items():
            old, new = map(np.asarray, sides)
            rules = policy.rules([name])
            rule = rules.whole if old.dtype.kind == "i" else rules.real
            current.tally.add(old, new, rule, "row {}".format, label=name)
        return current.tally.comparison(context)

    return in_passes(read, context, analyse=False, survey=options.needs_survey)


def passes(context, old, new, **options):
    return judge(context, {"u": (old, new)}, **options).identical


def same(a, b):
    return a == b or (math.isnan(a) and math.isnan(b))


def plainly_passes(old, new, rtol=0, atol=0, scale_tol=0, norm=None):
    finite = [(a, b) for a, b in zip(old, new, strict=True) if math.isfinite(a + b)]
    if not all(same(a, b) for a, b in zip(old, new, strict=True) if not math.isfinite(a + b)):
        return False
    if norm:
        size = {"l1": sum, "l2": lambda x: math.hypot(*x), "max": lambda x: max(x, default=0)}[norm]
        error = size([abs(a - b) for a, b in finite])
        return error <= max(rtol * size([abs(a) for a, _ in finite]), atol)
    scale = max((abs(a) for a in old if math.isfinite(a)), default=0)
    return all(
        abs(a - b) <= max(rtol * max(abs(a), abs(b)), atol, scale_tol * scale) for a, b in finite
    )


@settings(quick, max_examples=300)
@given(
    ODD_FIELD,
    st.sampled_from([{"scale_tol": 0.003}, *({"norm": each} for each in ("l1", "l2", "max")), {}]),
    st.sampled_from([{}, {"rtol": 0.03}, {"atol": 0.003}]),
    st.sampled_from([1, -1]),
    st.booleans(),
    st.integers(1, 4),
)
def test_each_question_agrees_with_its_formula(context, pairs, question, limits, sign, free, block):
    old, new = [a for a, _ in pairs], [sign * b for _, b in pairs]
    options = question | limits
    wanted = plainly_passes(old, new, **options)
    if free:
        wanted = wanted or plainly_passes(old, [-b for b in new], **options)
    with mock.patch.object(tally, "BLOCK", block):
        assert passes(context, old, new, sign="free" if free else "fixed", **options) == wanted


@quick
@given(st.floats(width=32, allow_nan=False, allow_infinity=False), st.integers(0, 6), st.booleans())
def test_ulps_counts_representable_numbers_in_the_narrower_type(context, start, steps, widen):
    old = new = np.float32(start)
    for _ in range(steps):
        new = np.nextafter(new, np.float32(-np.inf if start > 0 else np.inf))
    result = np.array([new], float if widen else np.float32)
    assert passes(context, [old], result, ulps=3) == (steps <= 3)


def test_ulps_neither_reaches_infinity_nor_hides_behind_a_default(context):
    largest = struct.unpack("d", struct.pack("Q", 0x7FEFFFFFFFFFFFFF))[0]
    assert not passes(context, [largest], [math.inf], ulps=5)
    assert not passes(context, [1.0], [1 + 1e-9], default=USUAL, ulps=5)
    assert passes(context, [1.0], [1 + 1e-9], default=USUAL, ulps=5, rtol=1e-8)
    assert passes(context, [1 + 1j], [complex(1, np.nextafter(1, 2))], ulps=1)
    assert not passes(context, [1 + 1e-20j], [1 + 2e-20j], ulps=1)


@pytest.mark.parametrize("norm", ["l1", "l2"])
@pytest.mark.parametrize("size", [1e308, 1e-300])
def test_a_norm_neither_overflows_nor_underflows(context, norm, size):
    old = np.full(9, size)
    assert passes(context, old, old * 0.999, norm=norm, rtol=0.01)
    assert not passes(context, old, old * 0.9, norm=norm, rtol=0.01)


def test_a_norm_that_fails_says_by_how_much_and_where(context):
    found = judge(context, {"u": ([3.0, 4.0], [3.0, 4.05])}, norm="l2", rtol=1e-3)
    assert found.summary.splitlines() == [
        "1 field differs; the worst place:",
        "  u, row 1: the l2 norm of the difference is 0.05 (0.01 of the baseline),"
        " 10 times the tolerance",
        "it would pass with rtol 0.011",
    ]


def test_a_norm_warns_if_only_the_default_passes_it(context):
    assert passes(context, [1e-12], [2e-12], default=USUAL, norm="l2", rtol=1e-3)
    assert "passes only by the default atol" in context.warnings[0].message


def test_each_field_has_its_own_scale_and_sign(context):
    fields = {"large": ([1e5, 1.0], [-1e5, 1.0]), "small": ([1e-4, 0.0], [1e-4, 1e-8])}
    assert judge(context, fields, scale_tol=1e-3, sign="free").identical
    fields["small"] = ([1e-4, 0.0], [1.1e-4, 0.0])
    assert judge(context, fields, scale_tol=1e-3, sign="free").count == 1


def test_whole_numbers_are_exact_unless_named(context):
    fields = {"id": ([1000, 5], [1000, 6])}
    assert "unless `tolerances` names" in judge(context, fields, rtol=0.5, scale_tol=1).summary
    assert judge(context, fields, tolerances={"id": {"atol": 1}}).identical


def test_a_name_beats_a_glob_and_is_no_glob_itself(context):
    fields = {name: ([1.0], [1.01]) for name in ("u[m]", "um", "v")}

    def failing(tolerances):
        found = judge(context, fields, tolerances=tolerances)
        return sorted(each["name"] for each in Evidence.of(found).fields)

    assert failing({"u[m]": {"rtol": 0.1}}) == ["um", "v"]
    assert failing({"v": {"rtol": 0}, "*": {"rtol": 0.1}}) == ["v"]
    assert failing({"[uv]": {"rtol": 0.1}}) == ["u[m]", "um"]


@pytest.mark.parametrize(
    "options",
    [
        {"scale_tol": -1},
        {"scale_tol": "inf"},
        {"ulps": -1},
        {"ulps": 1.5},
        {"norm": "l3"},
        {"norm": "l2", "scale_tol": 0.1},
        {"tolerances": {"u": {"interpolate": "t"}}},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(SymtestError):
        configure(FieldOptions, options)


def test_every_differing_field_is_named_the_worst_for_its_tolerance_first(context):
    fields = {f"f{number}": ([1.0], [1 + 1e-4 * number]) for number in range(1, 31)}
    fields |= {"pressure": ([1e5, 1e5], [1e5, 1e5 + 3]), "density": ([1.0], [1.08])}
    found = judge(context, fields, USUAL)
    order = ["density", *(f"f{number}" for number in range(30, 0, -1)), "pressure"]
    assert re.findall(r"\b(?:f\d+|density|pressure)\b", found.summary) == order
    assert "  density, row 0: off by 0.08 (0.08 of the baseline), 7,407 times" in found.summary


def hinted(summary):
    hint = summary.rpartition("would pass with")[2] if "would pass with" in summary else ""
    return {name: float(value) for name, value in re.findall(r"(\w+tol) ([^ ,]+)", hint)}


@settings(quick, max_examples=300)
@given(st.lists(FIELD, min_size=1, max_size=3), st.sampled_from([EXACT, USUAL]))
def test_a_hint_passes_but_never_a_field_that_is_a_tenth_off(context, columns, default):
    fields = {f"f{n}": tuple(zip(*pairs, strict=True)) for n, pairs in enumerate(columns)}
    found = judge(context, fields, default)
    if not (hint := hinted(found.summary)):
        assert found.identical or "no tolerance is suggested" in found.summary
        return
    assert judge(context, fields, default, **hint).identical
    for old, _ in fields.values():
        for factor in (0.9, 1.1) if any(old) else ():
            assert not passes(context, old, np.multiply(old, factor), default=default, **hint)


@pytest.mark.parametrize(
    ("fields", "hint"),
    [
        ({"u": ([1.0, 2.0], [1.0, 2.001])}, "rtol 0.0005"),
        ({"u": ([1.0, 0.0], [1.0005, 4e-20])}, "rtol 0.0005 with atol 4.1e-20"),
        ({"p": ([1e5, 0.0], [1e5, 1.0]), "u": ([1e-3, 0.0], [1e-3, 1e-8])}, "scale_tol 1.1e-05"),
    ],
)
def test_the_hint_is_the_tightest(context, fields, hint):
    assert judge(context, fields).summary.endswith(f"it would pass with {hint}")


def test_a_hint_turns_off_a_default_that_would_pass_a_small_field(context):
    fields = {"u": ([1.0], [1.001]), "trace": ([1e-12], [1e-12])}
    assert judge(context, fields, USUAL).summary.endswith("rtol 0.001 with atol 0")


def test_a_field_of_noise_rules_out_a_hint_unless_the_users_atol_covers_it(context):
    fields = {"u": ([1.0], [1.001]), "residual": ([1e-17], [3e-17])}
    assert "no tolerance is suggested" in judge(context, fields).summary
    assert hinted(judge(context, fields, atol=1e-9).summary) == {"rtol": 0.001, "atol": 2.1e-17}


def test_with_tolerances_the_hint_is_for_the_fields_entry(context):
    fields = {"u": ([1.0], [1.001]), "v": ([1.0], [1.05])}
    found = judge(context, fields, tolerances={"u": {"rtol": 1e-6}, "v": {"rtol": 0.1}})
    assert found.summary.endswith("u would pass with rtol 0.001, in its entry of `tolerances`")


def test_a_small_quantity_in_a_field_of_large_ones_is_not_taken_for_noise(context):
    old = [1e8, 1.0, 2.0, 3.0]
    summary = judge(context, {"u": (old, [1e8, 1.1, 2.2, 3.3])}).summary
    assert summary.endswith(
        "no tolerance is suggested: 3 values are off by one factor, as at row 3"
    )
    summary = judge(context, {"u": (old, [1e8, 0, 0, 0])}).summary
    assert "3 values are 10% off or more, up to 3 in size at row 3; if that is noise," in summary


def test_a_hint_by_scale_says_what_it_assumes(context):
    hertz_and_volts = [1e9, 0.5, 0.25], [1e9, 0.5005, 0.2505]
    summary = judge(context, {"block 1": hertz_and_volts, "u": ([1e-3], [1e-3])}).summary
    assert summary.splitlines()[-2:] == [
        "if no field mixes quantities of different sizes,",
        "it would pass with scale_tol 5.1e-13",
    ]


def test_the_field_of_noise_that_rules_out_a_hint_is_named(context):
    fields = {"u": ([1.0], [1.001]), "residual": ([1e-17], [3e-17])}
    assert "\nresidual stays within 3.1e-17 of zero" in judge(context, fields).summary
    assert "of zero" not in judge(context, {"u": ([1.0], [1.0]), "v": ([1e-3], [3e-3])}).summary

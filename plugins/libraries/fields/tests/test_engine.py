from dataclasses import dataclass
from unittest import mock

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes

from symtest import SymtestError, configure
from symtest_explain import Evidence
from symtest_fields import Field, FieldComparator, _boxes
from symtest_fields.raw import RawArray

quick = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
MASKED = np.ma.masked_values


def compare(context, old, new, **options):
    """Each side maps names to arrays or to fields."""
    sides = {"old": old, "new": new}

    @dataclass(frozen=True, kw_only=True)
    class Given(FieldComparator):
        format_name = "given"

        def fields(self, path, resources):
            for name, data in sides[path.name].items():
                yield data if isinstance(data, Field) else Field(name, np.asanyarray(data))

    for name in sides:
        (context.folder / name).touch()
    return configure(Given, options).compare(*(context.folder / n for n in sides), context)


def places(found):
    return [each.position for each in found.differences]


@quick
@given(array_shapes(min_dims=0, max_dims=3, max_side=6), st.integers(8, 200), st.data())
def test_any_blocks_order_and_threads_find_just_the_wrong_elements(context, shape, block, data):
    old = np.arange(1.0, np.prod(shape) + 1).reshape(shape)
    wrong = data.draw(st.sets(st.sampled_from(list(np.ndindex(shape))), max_size=5))
    new = np.array(old * (1 + 1e-9))
    for index in wrong:
        new[index] *= 1.01
    threads = data.draw(st.sampled_from(["none", "one", "many"]))

    def stored(name, values):
        order, dtype = data.draw(st.sampled_from("CF")), data.draw(st.sampled_from(["<f8", ">f8"]))
        (path := context.folder / name).write_bytes(b"abc" + values.astype(dtype).tobytes(order))
        raw = RawArray(path, 3, shape, np.dtype(dtype), order == "F")
        chunks = data.draw(st.none() | st.tuples(*(st.integers(1, n) for n in shape)))
        return {"u": Field("u", raw, chunks=chunks, is_fortran=raw.is_fortran, threads=threads)}

    with mock.patch.object(_boxes, "BLOCK_BYTES", block):
        found = compare(context, stored("a", old), stored("b", new), rtol=1e-6)
    assert sorted(places(found)) == sorted(f"u{list(each) or ''}" for each in wrong)
    if wrong and len(shape) > 1:
        box = [[min(axis), max(axis)] for axis in zip(*wrong, strict=True)]
        assert Evidence.of(found).fields[0]["box"] == box


def test_a_failure_gives_the_box_that_holds_the_differences(context):
    old = np.ones((20, 30))
    new = old.copy()
    new[2:6, 7] = new[4, 9] = 1.01
    assert (
        "; 5 of 600 differ, within [2..5, 7..9]" in compare(context, {"u": old}, {"u": new}).summary
    )


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ({"u": [1.0]}, {}, "missing_field"),
        ({}, {"u": [1.0]}, "extra_field"),
        ({"u": [1.0, 1.0]}, {"u": [[1.0, 1.0]]}, "shape"),
        ({"u": np.empty((0, 2))}, {"u": np.empty((0, 3))}, "shape"),
        ({"u": [1.0]}, {"u": [1]}, "type"),
        ({"u": [1.0]}, {"u": [1 + 0j]}, "type"),
        ({"u": np.array([1], "i8")}, {"u": np.array([1], "u8")}, "type"),
        ({"u": [True]}, {"u": [False]}, "content"),
        ({"u": ["a"]}, {"u": ["ab"]}, "content"),
        ({"u": [2**60]}, {"u": [2**60 + 1]}, "content"),
        ({"u": MASKED([1.0, 9.0], 9)}, {"u": [1.0, 9.0]}, "content"),
        ({"u": MASKED([1.0, 9.0], 9)}, {"u": [1.0, np.nan]}, "content"),
        ({"u": Field("u", np.array(1.0), is_exact=True)}, {"u": np.array(1.01)}, "content"),
    ],
)
def test_no_tolerance_covers(context, old, new, kind):
    assert [each.kind for each in compare(context, old, new, rtol=0.5).differences] == [kind]


def test_what_lies_under_a_mask_is_free(context):
    assert compare(context, {"u": MASKED([1.0, 9.0], 9)}, {"u": MASKED([1.0, 7.0], 7)}).identical


def test_the_width_of_a_number_is_free_only_under_a_tolerance(context):
    sides = {"u": np.float32([0.5])}, {"u": np.float64([0.5])}
    assert compare(context, *sides).differences[0].kind == "type"
    assert compare(context, *sides, ulps=1).identical


def test_fields_of_text_are_named_too(context):
    old, new = {"u": [1.0], "tag": ["a", "b"], "gone": [1]}, {"u": [1.01], "tag": ["x", "y"]}
    summary = compare(context, old, new).summary
    assert "differences that no tolerance covers: tag (2), gone (1)" in summary
    assert "the numbers would pass with rtol 0.01" in summary


def test_patterns_reach_groups_short_names_and_members(context):
    def records(x):
        return np.array([(x, 7)], [("x", "f8"), ("n", "i4")])

    old = {"fluid/u": [1.0], "solid/v": [1.0], "t": records(1), "meta/date": [1]}
    new = {"fluid/u": [1.01], "solid/v": [1.01], "t": records(1.01), "meta/date": [2]}
    loose = {"rtol": 0.02}
    tolerances = {"fluid": loose, "v": loose, "t:x": loose}
    assert compare(context, old, new, tolerances=tolerances, ignore=["m*"]).identical
    found = compare(context, old, new, tolerances={"x": loose}, ignore=["date"])
    assert places(found) == ["fluid/u[0]", "solid/v[0]"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"tolerances": {"haet": {"rtol": 1}}}, "matches no numbers .* did you mean 'heat'"),
        ({"ignore": ["*"]}, "leave no field to compare"),
        ({"interpolate": "heat"}, "leave no field to compare"),
        ({"interpolate": "time"}, "unknown field 'time'"),
        ({"start_line": 2}, "a range does not apply"),
    ],
)
def test_a_selection_that_matches_nothing_is_an_error(context, options, error):
    with pytest.raises(SymtestError, match=error):
        compare(context, {"heat": [1.0, 2.0]}, {"heat": [1.0, 2.0]}, **options)


def test_an_error_in_reading_names_the_file(context):
    cut = Field("u", RawArray(context.folder / "new", 0, (3,), np.dtype(float)))
    with pytest.raises(SymtestError, match="new cannot be read as given: new is truncated"):
        compare(context, {"u": [1.0, 2.0, 3.0]}, {"u": cut})


def test_fields_that_no_file_of_this_size_could_hold_are_refused(context):
    vast = {"u": np.broadcast_to(0.0, (10**6, 10**6))}
    with pytest.raises(SymtestError, match="over 4 GiB"):
        compare(context, vast, vast)


def curves(t, factor=1):
    t = np.asarray(t, float)
    return {"t": t, "u": np.outer([1, 2, 3, 4, 5, 6, 7], t * factor).T, "mass": [1.0]}


@quick
@given(
    st.sets(st.integers(1, 99), max_size=4),
    st.sets(st.integers(1, 99), max_size=4),
    st.integers(8, 99),
)
def test_a_straight_line_matches_on_any_other_steps(context, first, second, block):
    old, new = ([0, *sorted(inner), 100] for inner in (first, second))
    with mock.patch.object(_boxes, "BLOCK_BYTES", block):
        assert compare(context, curves(old), curves(new), interpolate="t", rtol=1e-12).identical
        found = compare(context, curves(old), curves(new, 1.01), interpolate="t", rtol=1e-12)
    assert found.count == 7 * (len(old) - 1)


@pytest.mark.parametrize(
    ("steps", "actual"),
    [
        ([0, 1, 1.99], "values from 0.0 to 1.99"),
        ([0.01, 2], "values from 0.01 to 2.0"),
        ([0, 2, 1, 3], "no rise at its value 3"),
        ([0, np.nan, 2], "no finite number as its value 2"),
        ([], "no values"),
    ],
)
def test_the_results_steps_must_rise_and_cover_the_baselines(context, steps, actual):
    found = compare(context, curves([0, 1, 2]), curves(steps), interpolate="t", rtol=0.5)
    assert [each.actual for each in found.differences] == [actual]


def test_interpolation_holds_whole_numbers_and_spreads_a_missing_value(context):
    old = {"t": [0.0, 1.0, 2.0], "phase": [1, 1, 2], "u": [0.0, 1.0, 2.0]}
    new = {"t": [0.0, 2.0], "phase": [1, 2], "u": [0.0, 2.0]}
    assert compare(context, old, new, interpolate="t").identical
    new["u"] = MASKED([0.0, 2.0], 2)
    assert places(compare(context, old, new, interpolate="t")) == ["u[1]", "u[2]"]
    with pytest.raises(SymtestError, match="in the baseline, 'phase' has no rise"):
        compare(context, old, new, interpolate="phase")

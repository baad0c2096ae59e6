"""A field of a document is all the numbers whose paths differ only in their indexes."""

import json
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import SymtestError, configure
from symtest_json import Json, _comparator

WORDS = ["1.0", "1.0000001", "1.1", "1", "0.0", "-0.0", "1e-400", "1e400", "2e400", "NaN", "null"]
DOCUMENTS = st.recursive(
    st.sampled_from([*WORDS, "true", '"1.0"', '"["']),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | st.lists(st.tuples(st.sampled_from("ab"), inner), max_size=3).map(
            lambda pairs: "{" + ",".join(f'"{name}":{value}' for name, value in pairs) + "}"
        )
    ),
    max_leaves=5,
)


def compare(context, old, new, **options):
    for name, value in (("old", old), ("new", new)):
        (context.folder / name).write_text(value if isinstance(value, str) else json.dumps(value))
    return configure(Json, options).compare(context.folder / "old", context.folder / "new", context)


def runs(*rows):
    return {"runs": [dict(zip(("id", "p", "u"), row, strict=True)) for row in rows]}


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(DOCUMENTS, st.sampled_from([*WORDS, '"a"']), st.sampled_from([*WORDS, '"b"']))
def test_the_quick_proof_agrees_with_the_walk(context, old, before, after):
    new = old.replace(f":{before},", f":{after},").replace(f"[{before}]", f"[{after}]")
    new = after if old == before else new
    wanted = compare(context, old, new, rtol=1e-6).identical
    with mock.patch.object(_comparator, "_WORTH_A_PROOF", 0):
        assert compare(context, old, new, rtol=1e-6).identical == wanted


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[null, 1.0]", "[1.0, null]"),
        ('{"a":1.0,"b":2.0}', '{"b":1.0,"a":2.0}'),
        ("[0.0]", "[1e-400]"),
    ],
)
def test_the_quick_proof_minds_where_each_number_stands(context, old, new):
    with mock.patch.object(_comparator, "_WORTH_A_PROOF", 0):
        assert not compare(context, old, new, rtol=1e-6).identical


def test_each_member_has_its_own_scale_and_ids_stay_exact(context):
    old = runs((9000, 1e5, 1e-3), (5, 0.5, 0.0))
    assert compare(context, old, runs((9000, 1e5, 1e-3), (5, -9.5, 1e-7)), scale_tol=1e-3).identical
    found = compare(context, old, runs((9000, 1e5, 1.1e-3), (6, 0.5, 0.0)), scale_tol=1e-3)
    assert [each.position for each in found.differences] == ["runs[0].u", "runs[1].id"]


@pytest.mark.parametrize("name", ["u", "runs.u", "runs[*].u", "runs", "*.u"])
def test_a_field_answers_to_several_names(context, name):
    sides = runs((1, 1.0, 1.0)), runs((1, 1.0, 1.01))
    assert compare(context, *sides, tolerances={name: {"rtol": 0.02}}).identical
    assert not compare(context, *sides, tolerances={"p": {"rtol": 0.02}}).identical


def test_a_name_is_no_glob_and_a_pattern_must_match(context):
    old, new = {"um": 1.0, "u[m]": 1.0}, {"um": 2.0, "u[m]": 2.0}
    found = compare(context, old, new, tolerances={"u[m]": {"atol": 1}})
    assert [each.position for each in found.differences] == ["um"]
    with pytest.raises(SymtestError, match="'v' matches no numbers"):
        compare(context, old, old, tolerances={"v": {"atol": 1}})


@pytest.mark.parametrize(
    "curve",
    [
        lambda t, u: {"t": t, "fields": {"u": u}, "mass": 1.0},
        lambda t, u: {"steps": [{"t": a, "u": [b, 1]} for a, b in zip(t, u, strict=True)]},
    ],
)
def test_a_curve_on_other_time_steps(context, curve):
    def matches(t, u):
        return compare(
            context, curve([0, 1, 2], [0, 2, 4]), curve(t, u), interpolate="t", rtol=1e-9
        ).identical

    assert matches([0, 0.7, 1.6, 2], [0, 1.4, 3.2, 4])
    assert not matches([0, 0.7, 1.6, 2], [0, 1.4, 3.5, 4])
    assert not matches([0, 0.7, 1.6], [0, 1.4, 3.2])
    assert not matches([], [])

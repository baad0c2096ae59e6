import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import SymtestError
from symtest_explain import difference_lines
from symtest_json import Json

DATA = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["", "1", "a"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "v"]), inner)
    ),
    max_leaves=6,
)


def places(context, old, new, **options):
    paths = context.folder / "old.json", context.folder / "new.json"
    for path, value in zip(paths, (old, new), strict=True):
        path.write_text(value if isinstance(value, str) else json.dumps(value))
    return [each.position for each in Json(**options).compare(*paths, context).differences]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(DATA, DATA, st.booleans())
def test_documents_match_only_if_their_canonical_forms_do(context, old, new, analyse):
    left, right = json.dumps(old, sort_keys=True), json.dumps(new, sort_keys=True)
    assert (places(context, left, right, error_analysis=analyse) == []) == (left == right)
    assert (
        places(
            context, left, json.dumps(old, indent=2), compare_mode="key-based", key_field=("id",)
        )
        == []
    )


def test_a_tolerance_covers_numbers_and_not_text(context):
    old, new = {"a": [1.0, 2.0], "b": "1.0"}, {"a": [1.0001, 2.5], "b": "1.0001"}
    assert places(context, old, new, rtol=1e-3) == ["a[1]", "b"]


@pytest.mark.parametrize("path", ["runs[*].at", "$.runs[0].at", "**.at", "$..at", 'runs.*["at"]'])
def test_ignore_leaves_out_that_path_alone(context, path):
    old, new = {"runs": [{"at": 1, "v": 1}]}, {"runs": [{"at": 2, "v": 2}]}
    assert places(context, old, new, ignore=(path,)) == ["runs[0].v"]
    assert not context.warnings


def test_an_ignore_that_matches_nothing_warns_and_one_that_matches_all_fails(context):
    assert places(context, {"a": 1}, {"a": 2}, ignore=("b",)) == ["a"]
    assert "matches nothing" in context.warnings[0].message
    with pytest.raises(SymtestError, match="nothing to compare"):
        places(context, {"a": 1}, {"a": 2}, ignore=("a",))


@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n"a": ', r"new\.json:2"), ("[" * 10**6, "200 levels")],
    ids=["cut", "deep"],
)
def test_a_bad_file_is_named(context, text, message):
    with pytest.raises(SymtestError, match=message):
        places(context, "1", text)


def test_the_deepest_allowed_document_is_compared(context):
    assert len(places(context, "[" * 200 + "1" + "]" * 200, "[" * 200 + "2" + "]" * 200)) == 1


def test_long_decimals_keep_their_digits(context):
    old = '{"balance": 52000000000.000001}'
    assert places(context, old, '{"balance": 52000000000.0000010}') == []
    assert places(context, old, '{"balance": 52000000000.000002}') == ["balance"]
    assert places(context, "[0.1, 1e-400]", "[0.10000000000000001, 2e-400]") == ["[1]"]


def test_an_ignore_that_leaves_only_brackets_fails(context):
    with pytest.raises(SymtestError, match="nothing to compare"):
        places(context, {"a": [{"t": 1}, 2]}, {"a": [{"t": 3}, 4]}, ignore=("**.t", "a[1]"))
    assert places(context, {"t": 1, "errors": {}}, {"t": 2, "errors": {}}, ignore=("t",)) == []


def test_brackets_within_a_string_are_not_levels(context):
    text = ["\\", '"' + "[" * 300]
    assert places(context, text, text) == []


def test_a_null_is_told_from_nothing(context):
    paths = context.folder / "old.json", context.folder / "new.json"
    paths[0].write_text('{"gone": null, "set": null}')
    paths[1].write_text('{"set": 1, "new": null}')
    assert [line.text.strip() for line in difference_lines(Json().compare(*paths, context))][
        -3:
    ] == [
        "gone: expected null, got nothing (missing_key)",
        "set: expected null, got 1 (type_mismatch)",
        "new: expected nothing, got null (extra_key)",
    ]

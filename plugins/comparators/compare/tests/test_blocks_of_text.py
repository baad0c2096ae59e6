"""In text, a field is a block of lines."""

import pytest

from symtest import SymtestError, configure
from symtest_compare import text
from symtest_explain import Evidence
from symtest_numbers import _findings

BLOCKS = " 1 1.0E+05\n 2 3.0E-03\n\n 1 2.0E-04\n 2 1.0E-04\n"
HEADED = "stress at 1.0E+09\n\n1.0 2.0\n\nstrain\n\n1e-3 2e-3\n"


def compare(context, old, new, **options):
    for name, content in (("old", old), ("new", new)):
        (context.folder / name).write_text(content)
    comparator = configure(text.Text, options)
    return comparator.compare(context.folder / "old", context.folder / "new", context)


@pytest.mark.parametrize("lines_at_a_time", [1, 2, 100])
@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("3.0E-03", "-8.0E-03", []),
        ("2.0E-04\n 2 1.0", "2.2E-04\n 2 1.1", ["line 4", "line 5"]),
        (" 2 3.0", " 3 3.0", ["line 2"]),
        (" 1 1.0E+05", "warning\n 1 1.0E+05", ["line 1"]),
    ],
)
def test_noise_passes_beside_large_values_of_its_own_block(
    context, monkeypatch, lines_at_a_time, old, new, wanted
):
    monkeypatch.setattr(text, "BLOCK_LINES", lines_at_a_time)
    found = compare(context, BLOCKS, BLOCKS.replace(old, new), scale_tol=1e-3)
    assert [each.position for each in found.differences] == wanted


def test_whole_numbers_add_nothing_to_the_scale_and_are_not_negated(context):
    assert not compare(context, "100000 0.5\n", "100000 0.55\n", scale_tol=1e-3).identical
    assert compare(context, "1 0.5\n2 -0.25\n", "1 -0.5\n2 0.25\n", sign="free").identical
    assert not compare(context, "1 0.5\n", "-1 -0.5\n", sign="free").identical


def test_a_regex_parts_blocks_and_its_line_belongs_to_neither(context):
    options = {"scale_tol": 1e-3, "block": "^str"}
    assert not compare(context, HEADED, HEADED.replace("2.0", "2.2"), **options).identical
    assert not compare(context, HEADED, HEADED.replace("1.0E", "1.1E"), **options).identical
    assert compare(context, "str\n1e5\n\n1.0\n", "str\n1e5\n\n2.0\n", **options).identical


def test_a_block_answers_to_its_number_and_its_heading(context):
    new = HEADED.replace("2e-3", "2.1e-3")
    assert "block 4 (strain), line 7: off by" in compare(context, HEADED, new, rtol=1e-6).summary
    for name in ("strain", "block 4", "*ain"):
        assert compare(context, HEADED, new, tolerances={name: {"rtol": 0.06}}).identical
        assert compare(context, HEADED, new, ignore=[name]).identical
    assert not compare(context, HEADED, new, tolerances={"stress*": {"rtol": 0.06}}).identical


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"scale_tol": 1, "block": "^STEP"}, "matches no line"),
        ({"scale_tol": 1, "block": "("}, "invalid block"),
        ({"block": "^str"}, "no effect without a tolerance"),
        ({"tolerances": {"energy": {"rtol": 1}}}, "matches no numbers"),
        ({"ignore": ["*"]}, "leaves no number"),
    ],
)
def test_a_selection_that_matches_nothing_is_an_error(context, options, error):
    with pytest.raises(SymtestError, match=error):
        compare(context, HEADED, HEADED, **options)


def test_past_so_many_blocks_the_rest_are_one_and_no_atol_is_hinted(context, monkeypatch):
    monkeypatch.setattr(_findings, "MOST_FIELDS", 1)
    old = "1.0\n\n1e5 0.0\n\n1e-9\n"
    found = compare(context, old, old.replace("0.0", "1e-3"), rtol=1e-6)
    assert [each["name"] for each in Evidence.of(found).fields] == ["further fields"]
    assert "no tolerance is suggested" in found.summary


def test_one_wrong_number_among_many_is_found(context):
    old, near = ("".join(f"{n} u={n * f!r}\n" for n in range(9000)) for f in (1.5, 1.5 + 1e-9))
    assert compare(context, old, near, rtol=1e-6).identical
    found = compare(context, old, near.replace("\n5000 u=", "\n5000 u=1"), rtol=1e-6)
    assert [each.position for each in found.differences] == ["line 5001"]

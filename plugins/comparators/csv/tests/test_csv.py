import csv
import io
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import SymtestError, configure
from symtest_csv import Csv, _columns, _limits, _tabular

quick = settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
CELLS = st.sampled_from(
    [
        "1",
        "1.0",
        "1.0000001",
        "2",
        " 2",
        "+2",
        "-0",
        "0",
        "nan",
        "nan(1)",
        "inf",
        "1e400",
        "2e400",
        "1.0D+00",
        "0x1",
        "",
        "9007199254740992",
        "9007199254740993",
        "1_0",
        "a",
        "a,b",
        'q"q',
        "two\nlines",
        "é",
        "\ufeff1",
    ]
)


def compare(context, old, new, **options):
    paths = context.folder / "old.csv", context.folder / "new.csv"
    for path, text in zip(paths, (old, new), strict=True):
        path.write_bytes(text.encode())
    return configure(Csv, options).compare(*paths, context)


def places(comparison):
    return [difference.position for difference in comparison.differences]


def written(rows):
    csv.writer(text := io.StringIO()).writerows([["x", "y"], *rows])
    return text.getvalue()


@quick
@given(
    st.lists(st.tuples(CELLS, CELLS, CELLS, CELLS), max_size=8),
    st.integers(1, 60),
    st.sampled_from([0, 1e-5]),
)
def test_the_fast_path_agrees_with_the_plain_one_at_any_block_size(context, rows, block, rtol):
    old, new = written(row[:2] for row in rows), written(row[2:] for row in rows)
    plain = compare(context, old, new, rtol=rtol, atol=0)
    with mock.patch.multiple(_tabular, BLOCK_CHARACTERS=block, WORTH_A_FAST_READER=1):
        assert places(compare(context, old, new, rtol=rtol, atol=0)) == places(plain)
        assert compare(context, old, old, error_analysis=True).identical


@quick
@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=30), st.integers(1, 200), st.data())
def test_one_change_is_found_and_located(context, values, block, data):
    index = data.draw(st.integers(0, len(values) - 1))
    changed = [*values[:index], abs(values[index]) * 2 + 1, *values[index + 1 :]]
    with mock.patch.multiple(_tabular, BLOCK_CHARACTERS=block, WORTH_A_FAST_READER=1):
        found = compare(context, written(enumerate(values)), written(enumerate(changed)))
    assert places(found) == [f"row {index + 2}, column 2"]
    assert "y, row" in found.summary


def test_columns_have_their_own_tolerance_or_are_ignored(context):
    old, new = "t,u,wall\n1,2.0,5\n", "t,u,wall\n1,2.1,9\n"
    assert compare(
        context, old, new, ignore=["Wall ", "nope"], tolerances={"2": {"rtol": 0.1}}
    ).identical
    assert "nope" in context.warnings[0].message
    with pytest.raises(SymtestError, match="did you mean 'wall'"):
        compare(context, old, new, tolerances={"wal": {"rtol": 1}})
    with pytest.raises(SymtestError, match="no cell to compare"):
        compare(context, old, new, ignore=["t", "u", "wall"])
    with pytest.raises(SymtestError, match="no cell to compare"):
        compare(context, old, new, start_line=9)


def test_rows_pair_by_key(context):
    old = "id,u\n1,1\n2,2\n2,3\n4,4\n"
    assert compare(context, old, "id,u\n4.0,4\n2,2\n\n1,1\n2,3\n", key_columns="id").identical
    found = compare(context, old, "id,u\n2,3\n2,3\n1,1\n5,4\n", key_columns="id")
    assert places(found) == ["row 3, column 2", "row 5 (key: 4)", "row 5 (key: 5)"]


def test_what_spreadsheets_save(context):
    assert compare(context, "a,b\n1,2\n", "\ufeffa,b\r\n1,2\r\n,\r\n\r\n").identical
    old, new = "a;b\n1,5;2\n", "a;b\n1,5000001;2\n"
    assert "semicolon" in compare(context, old, new).summary
    assert compare(context, old, new, delimiter=";", decimal=",").identical
    assert "row 2 is empty" in compare(context, "a,b\n1,2\n", "a,b\n\n1,2\n").summary


def test_a_truncated_file_is_an_error_that_names_it(context):
    with pytest.raises(SymtestError, match=r"new\.csv: row 2 is not valid CSV"):
        compare(context, 'a\n"b"\n', 'a\n"b')


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a,b\n1,2\n3,4\n", "row count: expected 2, got 3"),
        ("b,a\n2,1\n", "in another order"),
        ("sep=,\na,b\n1,2\n", "Excel's sep= line"),
        ("a,b,\n1,2,\n", "end with a separator"),
    ],
)
def test_a_file_of_another_shape_says_how(project, text, said):
    project.write("old.csv", "a,b\n1,2\n"), project.write("new.csv", text)
    assert said in project.symtest("compare", "old.csv", "new.csv", exits=1).stdout


def test_the_tolerance_suggested_for_whole_numbers_suits_the_others_too(context):
    old, new = "20260301,1.0\n", "20260331,1.000009\n"
    summary = compare(context, old, new).summary
    assert "does not apply to whole numbers" in summary and "with rtol 9e-06\n" in summary
    assert compare(context, old, new, rtol=9e-6).identical


def test_rows_swallowed_by_an_ignored_cell_warn(context):
    old = 'load,note\n1,"tall\n2,ok\n3,pipe 5"\n'
    assert compare(context, old, old.replace("2", "999"), ignore=["note"]).identical
    assert "row 2, column 2 is not compared" in context.warnings[0].message


def test_a_vast_cell_is_refused_before_it_is_read(project, context):
    small, vast = project.write("small.csv", "a\n"), project.write("vast.csv", "a\nb\n")
    with open(vast, "r+b") as file:
        file.truncate(1500 * 2**20)
    with pytest.raises(SymtestError, match=r"vast\.csv:3: a cell is over the limit of 64 MiB"):
        Csv().compare(small, vast, context)


def test_the_limits_are_those_of_one_cell_and_one_line(context):
    with mock.patch.multiple(_limits, MAX_CELL=10, MAX_LINE=40, _STEP=4):
        fits = '"0123456789",0123456789\n' * 9
        assert compare(context, fits, fits).identical
        with pytest.raises(SymtestError, match=r"new\.csv:10: a line is over the limit"):
            compare(context, fits, fits + "1," * 30)


def test_many_ignored_columns_take_one_pass_over_the_header(context):
    names = [f"c{n}" for n in range(200)]
    with mock.patch.object(_columns, "_folded", wraps=_columns._folded) as folded:
        assert compare(context, ",".join(names), ",".join(names), ignore=names[1:]).identical
    assert folded.call_count < 4 * len(names)

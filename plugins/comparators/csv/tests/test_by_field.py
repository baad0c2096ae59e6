"""Tolerances by column, in CSV and in tables that are cut out of a log."""

from unittest import mock

import pytest

from symtest import SymtestError, configure
from symtest_csv import Csv, Table, _tabular

LOG = "started {0}\nStep   Temp  Press\n   0  1.440  {1}\n 100  0.757  5.500\nLoop time {0}\n"
CUT = {"start": "^Step", "end": "^Loop"}


def compare(context, old, new, plugin=Csv, **options):
    for name, text in (("old", old), ("new", new)):
        (context.folder / name).write_bytes(text.encode())
    return configure(plugin, options).compare(
        context.folder / "old", context.folder / "new", context
    )


def places(found):
    return [each.position for each in found.differences]


def test_the_worst_field_for_its_tolerance_is_named_first(context):
    found = compare(
        context,
        "pressure,density,speed\n100000.0,1.00,3.0\n",
        "pressure,density,speed\n100003.0,1.08,3.0\n",
    )
    assert [line.split(":")[0] for line in found.summary.splitlines()[1:3]] == [
        "  density, row 2, column 2",
        "  pressure, row 2, column 1",
    ]


@pytest.mark.parametrize("fast_from", [1, 99])
@pytest.mark.parametrize(
    ("rows", "options", "same"),
    [
        ("9000,100000\n5,-0.5\n", {"scale_tol": 1e-3}, True),
        ("9000,100000\n6,0.5\n", {"scale_tol": 1e-3}, False),
        ("9000,100000\n6,0.5\n", {"norm": "l2", "rtol": 1e-3}, False),
        ("9000,100000\n6,0.5\n", {"tolerances": {"n*": {"scale_tol": 1e-3}}}, True),
        ("9000,100000\n5,9.5\n", {"norm": "l2", "rtol": 1e-3}, True),
        ("9000,-100000\n5,-0.5\n", {"sign": "free"}, True),
        ("9000,100000\n5,-0.5\n", {"sign": "free"}, False),
        ("9000,100000\n5,0.5000000000000001\n", {"ulps": 1}, True),
        ("9000,100000\n5,0.5000001\n", {"ulps": 1}, False),
        ("1,100000\n2,0.5\n", {"ignore": ["n*"]}, True),
    ],
)
def test_a_column_is_a_field_and_its_ids_stay_exact(context, fast_from, rows, options, same):
    with mock.patch.object(_tabular, "WORTH_A_FAST_READER", fast_from):
        found = compare(context, "node,u\n9000,100000\n5,0.5\n", f"node,u\n{rows}", **options)
    assert found.identical == same


def test_a_name_is_no_glob_and_namesakes_are_two_fields(context):
    found = compare(context, "u[m],um\n1.0,1.0\n", "u[m],um\n2.0,2.0\n", ignore=["u[m]"])
    assert places(found) == ["row 2, column 2"]
    assert not compare(context, "u,u\n1e5,1.0\n", "u,u\n1e5,2.0\n", scale_tol=1e-3).identical


@pytest.mark.parametrize(
    ("new", "wanted"),
    [
        ("t,u,phase\n0,0.0,a\n0.7,1.4,a\n1.6,3.2,a\n2,4.0,b\n", []),
        ("t,u,phase\n-1,-2.0,a\n2,4,b\n3,99,c\n", []),
        ("t,u,phase\n0,0.0,a\n0.7,1.4,a\n1.6,3.2,a\n", ["t"]),
        ("t,u,phase\n0,0.0,a\n0.7,1.4,a\n1.6,3.5,a\n2,4.0,b\n", ["row 3, column 2"]),
        ("t,u,phase\n0,0.0,a\n0.7,nan,a\n2,4.0,b\n", ["row 3, column 2"]),
        ("t,u,phase\n0,0.0,a\n2,4.0,c\n", ["row 4, column 3"]),
        ("t,v,phase\n0,0.0,a\n2,4.0,b\n", ["row 1, column 2"]),
        ("t,u,phase\n0,0.0,a\n2,4.0\n", ["row 3"]),
        ("t,u,phase\n", ["t"]),
    ],
)
def test_a_curve_on_other_time_steps(context, new, wanted):
    old = "t,u,phase\n0,0.0,a\n1,2.0,a\n2,4.0,b\n"
    assert places(compare(context, old, new, interpolate="t")) == wanted


def test_a_table_is_cut_from_a_log_with_a_tolerance_for_one_column(context):
    logs = LOG.format(1, "3.000"), LOG.format(2, "3.020"), Table
    assert compare(
        context, *logs, **CUT, header=True, tolerances={"Press": {"rtol": 0.01}}
    ).identical
    assert (
        "  Press, line 3, column 3: off by 0.02"
        in compare(context, *logs, **CUT, rtol=1e-4).summary
    )


@pytest.mark.parametrize(
    ("new", "error"),
    [
        ("Segmentation fault\n", r"start '\^Step' matches no line of .*new"),
        (
            LOG.format(1, 3).partition("Loop")[0],
            r"end '\^Loop' matches no line of .*new after line 2",
        ),
    ],
)
def test_a_log_that_breaks_off_fails(context, new, error):
    with pytest.raises(SymtestError, match=error):
        compare(context, LOG.format(1, 3), new, Table, **CUT)


def test_every_table_of_a_log_counts(context):
    first = LOG.format(1, 3)
    found = compare(context, first + LOG.format(1, 4), first + LOG.format(2, 5), Table, **CUT)
    assert places(found) == ["line 8, column 3"]
    mixed = first + first.replace("Press", "Volume")
    with pytest.raises(SymtestError, match="other columns than the first"):
        compare(context, mixed, mixed, Table, **CUT, ignore=["Press"])


@pytest.mark.parametrize(
    ("new", "options", "same"),
    [
        ("\ufeff# at night\r\n\r\n1000\t1.50 # so\r\n", {}, True),
        ("1000 1.5000001\n", {}, False),
        ("1000 1.501\n", {"rtol": 0.01}, True),
        ("1001 1.5\n", {"rtol": 0.01}, False),
        ("1001 1.5\n", {"tolerances": {"step": {"atol": 1}}}, True),
        ("1001 1.5\n", {"tolerances": {"1": {"atol": 1}}, "header": False}, True),
        ("1000 1.5 0\n", {}, False),
        ("1000 1.5\n", {"comment": ""}, False),
        ("", {}, False),
    ],
)
def test_a_table_is_exact_but_for_spaces_and_comments(context, new, options, same):
    assert compare(context, "# step u\n 1000  1.5\n", new, Table, **options).identical == same


def test_a_baseline_with_no_row_is_an_error(context):
    with pytest.raises(SymtestError, match="holds no row"):
        compare(context, "# nothing\n", "# nothing\n", Table)


def test_the_last_frame_may_end_with_the_file_if_the_baselines_does(context):
    frames, cut = (
        "TIME 0\nATOMS x\n1 0.5\nTIME 1\nATOMS x\n1 0.6\n",
        {"start": "^ATOMS", "end": "^TIME"},
    )
    assert places(compare(context, frames, frames.replace("0.6", "0.7"), Table, **cut)) == [
        "line 6, column 2"
    ]
    with pytest.raises(SymtestError, match=r"matches no line of .*new after line 5"):
        compare(context, frames + "TIME 2\n", frames, Table, **cut)


def test_columns_that_a_comment_names_may_not_swap(context):
    assert compare(context, "# u v\n1 2\n", "# v u\n1 2\n", Table).count == 1


def test_a_curve_of_whole_numbers_is_interpolated_too(context):
    assert compare(context, "t,u\n0,0\n1,10\n2,20\n", "t,u\n0,0\n2,20\n", interpolate="t").identical

"""The plots of a comparison, for every kind of file, against the numbers that it was given."""

import json
import math
import time
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest_comparing import Request
from symtest_deadlines import deadline
from symtest_explain import Evidence
from symtest_flags import set_flags
from symtest_numbers import Rule, in_passes
from symtest_numbers.tally import Grid


@pytest.fixture
def compare(context):
    def compared(suffix, write, old, new, **options):
        paths = [context.folder / f"{name}.{suffix}" for name in ("old", "new")]
        for path, content in zip(paths, (old, new), strict=True):
            write(path, content)
        found = []
        for wants_plots in (False, True):
            set_flags(context.session, wants_plots=wants_plots)
            found.append(Request.of(*paths, options, context, paths[1]).run(context))
        plain, drawn = found
        assert Evidence.of(plain).plots is None
        assert (drawn.count, drawn.summary, repr(drawn.differences)) == (
            plain.count,
            plain.summary,
            repr(plain.differences),
        )
        return Evidence.of(drawn).plots

    return compared


def text(path, content):
    path.write_text(content)


def csv(path, columns):
    rows = zip(*columns.values(), strict=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in (columns, *rows)))


def h5(path, arrays):
    with pytest.importorskip("h5py").File(path, "w") as file:
        for name, values in arrays.items():
            file.create_dataset(name, data=values, chunks=True)


def netcdf(path, arrays):
    with pytest.importorskip("netCDF4").Dataset(path, "w") as file:
        for name, values in arrays.items():
            axes = ("time", "lat", "lon")[-np.ndim(values) :]
            for axis, size in zip(axes, np.shape(values), strict=True):
                if axis not in file.dimensions:
                    file.createDimension(axis, size)
            file.createVariable(name, "f8", axes, fill_value=-99)[:] = values


def parquet(path, arrays):
    pytest.importorskip("pyarrow.parquet").write_table(
        pytest.importorskip("pyarrow").table(arrays), path
    )


def xml(path, arrays):
    path.write_text(
        "<r>"
        + "".join(f"<{name}>{' '.join(map(str, each))}</{name}>" for name, each in arrays.items())
        + "</r>"
    )


WRITERS = {
    "csv": csv,
    "h5": h5,
    "nc": netcdf,
    "parquet": parquet,
    "xml": xml,
    "npz": lambda path, arrays: np.savez(path, **arrays),
    "mat": lambda path, arrays: pytest.importorskip("scipy.io").savemat(path, arrays),
    "json": lambda path, arrays: path.write_text(json.dumps(arrays)),
    "txt": lambda path, arrays: path.write_text(
        "".join(
            f"{name}\n" + "".join(f"{v}\n" for v in each) + "\n" for name, each in arrays.items()
        )
    ),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_type_plots_whole_curves_the_worst_by_its_tolerance_first(compare, suffix):
    old = {
        "large": [4e6, 1e6, 3e6, 2e6],
        "same": [2.5, 1.5, 3.5, 0.5],
        "small": [0.1, 0.3, 0.2, 0.4],
    }
    new = old | {"large": [4e6, 1.02e6, 3e6, 2e6], "small": [0.1, 0.3, 0.4, 0.4]}
    small, large = compare(suffix, WRITERS[suffix], old, new, rtol=0.01, atol=0)
    for plot, name in ((small, "small"), (large, "large")):
        [curve] = plot["curves"]
        assert name in plot["name"] and plot["map"] is None
        assert (curve["expected"], curve["actual"]) == (old[name], new[name])
    assert small["curves"][0]["differs"] == [False, False, True, False]
    assert small["curves"][0]["allowed"] == [0.001, 0.003, 0.004, 0.004]


@pytest.mark.parametrize("rows", [6, 2500])
def test_a_csv_curve_lies_along_its_first_column_whatever_its_cells_are(compare, rows):
    old = {"t": [n / 4 for n in range(rows)], "u": [0, 1.5, 2, 3.5, 4.5, *[1.25] * (rows - 5)]}
    new = {"t": old["t"][:-1], "u": [0, "nan", 3, "", *old["u"][4:-1]]}
    [plot] = compare("csv", csv, old, new)
    [curve] = plot["curves"]
    kept = {
        row: each
        for row, *each in zip(
            *map(curve.get, ("at", "x", "expected", "actual", "differs")), strict=True
        )
    }
    assert (curve["axis"], curve["x_name"], curve["count"]) == ("row", "t", rows)
    assert repr([kept[row] for row in (2, 3, 4, rows + 1)]) == repr(
        [
            [0.0, 0.0, 0.0, False],
            [0.25, 1.5, math.nan, True],
            [0.5, 2.0, 3.0, True],
            [(rows - 1) / 4, 1.25, math.nan, True],
        ]
    )


def test_columns_in_a_text_or_a_table_are_curves_by_line(compare):
    old, new = (f"result\n0 1 0\n0.5 {value} 0.5\n1 4 2\n" for value in (2.5, 3.5))
    for options in ({}, {"type": "table", "start": "^0 "}):
        [plot] = compare("txt", text, old, new, rtol=1e-3, **options)
        [curve] = plot["curves"]
        assert (curve["axis"], curve["at"], curve["x"]) == ("line", [2, 3, 4], [0, 0.5, 1])
        assert curve["actual"] == [1, 3.5, 4] and "line 3" in plot["caption"]


def test_an_interpolated_result_is_drawn_at_the_baselines_points(compare):
    old, new = {"u": [1.0, 2.0, 3.0], "t": [0, 1, 2]}, {"u": [1.0, 5.0], "t": [0, 2]}
    [curve] = compare("csv", csv, old, new, interpolate="t")[0]["curves"]
    assert (curve["x_name"], curve["x"], curve["actual"]) == ("t", [0, 1, 2], [1, 3, 5])


def test_a_patch_in_a_field_is_a_map_with_a_section_through_the_worst(compare):
    new = (old := np.ones((2, 480, 320))).copy()
    new[1, 30:36, 100:104] = 1.25
    new[1, 33, 101] = 2
    [plot] = compare("nc", netcdf, {"u": old}, {"u": new}, rtol=0.1)
    heat, [curve] = plot["map"], plot["curves"]
    assert heat["down"] == {"name": "lat index", "first": 0, "last": 479, "step": 3}
    assert (heat["across"]["step"], heat["folded"], heat["measure"]) == (
        2,
        ["time index"],
        "error / tolerance",
    )
    cells = np.array(heat["cells"])
    assert cells[10:12, 50:52].tolist() == [[2, 2], [5, 2]] and cells.sum() == 11
    assert (curve["name"], curve["axis"], curve["actual"]) == (
        "u[1, 33, :]",
        "lon index",
        new[1, 33].tolist(),
    )


def test_a_value_that_went_missing_is_marked_and_not_drawn_as_zero(compare):
    old = np.ma.MaskedArray([1.0, 2, 3], [1, 0, 0])
    [plot] = compare("nc", netcdf, {"u": old}, {"u": np.ma.MaskedArray(old, [1, 0, 1], copy=True)})
    [curve] = plot["curves"]
    assert repr(curve["actual"]) == "[nan, 2.0, nan]" and curve["differs"] == [False, False, True]


def test_vectors_and_complex_numbers_have_a_curve_for_each_part_that_differs(compare):
    new = (old := np.arange(60_000.0).reshape(-1, 3)).copy()
    new[15_000, 2], new[7, 0] = 0, 21.5
    plots = compare("h5", h5, {"u": old, "z": [1j, 2j]}, {"u": new, "z": [1j, -2j]}, rtol=1e-3)
    curves = {curve["name"]: curve for plot in plots for curve in plot["curves"]}
    assert [*curves] == ["z, real part", "z, imaginary part", "u[:, 2]", "u[:, 0]"]
    assert curves["z, imaginary part"]["actual"] == [1, -2]
    assert np.array(curves["u[:, 2]"]["at"])[curves["u[:, 2]"]["differs"]].tolist() == [15_000]


def test_a_negated_field_is_drawn_as_it_was_judged_and_a_norm_blames_no_point(compare):
    old, new = np.array([1.0, 2, 3]), np.array([-1.0, -2, -4])
    [plot] = compare("npy", np.save, old, new, rtol=0.01, norm="l2", sign="free")
    [curve] = plot["curves"]
    assert "negated" in plot["caption"] and curve["actual"] == [1, 2, 4]
    assert (
        curve["error"] == [0, 0, 1]
        and not any(curve["differs"])
        and np.isnan(curve["allowed"]).all()
    )


def test_the_files_of_a_folder_keep_their_plots(compare):
    def folder(path, values):
        path.mkdir()
        csv(path / "a.csv", {"u": values})

    [plot] = compare("d", folder, [1.5, 2.5], [1.5, 3.5])
    assert plot["caption"].startswith("a.csv: u, row 3")


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("json", '{"u": [1.5, 2.5, 3.5, 4.5]}', '{"u": [1.5, null, 9.5]}'),
        (
            "json",
            '[{"u": 1.5}, {"u": 2.5}, {"u": 3.5}, {"u": 4.5}]',
            '[{"u": 1.5}, {}, {"u": 9.5}]',
        ),
        (
            "xml",
            "<r><u>1.5</u><u>2.5</u><u>3.5</u><u>4.5</u></r>",
            "<r><u>1.5</u><u>-</u><u>9.5</u><u/></r>",
        ),
        ("txt", "1 1.5\n2 2.5\n3 3.5\n4 4.5\n", "1 1.5\n2 ***\n3 9.5\n4 ***\n"),
    ],
)
def test_a_number_that_a_document_lacks_keeps_its_place(compare, suffix, old, new):
    [curve] = compare(suffix, text, old, new, rtol=1e-3)[0]["curves"]
    assert (curve["expected"], repr(curve["actual"])) == (
        [1.5, 2.5, 3.5, 4.5],
        "[1.5, nan, 9.5, nan]",
    )


@pytest.mark.parametrize("rows", [5, 2500])
@pytest.mark.parametrize("start", [10**6, 10**18])
def test_whole_numbers_have_no_band_and_keep_their_rows(compare, rows, start):
    new = [*(old := [start + 10 * n for n in range(rows)])]
    new[2] += 5
    [curve] = compare("csv", csv, {"n": old}, {"n": new})[0]["curves"]
    assert curve["count"] == rows and max(curve["allowed"]) < 1
    assert [pair for pair in zip(curve["at"], curve["error"], strict=True) if pair[1]] == [(4, 5)]


def test_a_run_with_many_plots_keeps_the_worst_of_each_and_then_none(context, monkeypatch):
    def read(current):
        for name in "uv":
            current.tally.add(np.ones(10), np.zeros(10), Rule(0, 0), str, label=name)
        return current.tally.comparison(context)

    monkeypatch.setattr("symtest_numbers._plots._ALL_PLOTS_UNTIL", 20)
    monkeypatch.setattr("symtest_numbers._plots._WORST_PLOT_UNTIL", 30)
    set_flags(context.session, wants_plots=True)
    found = [Evidence.of(in_passes(read, context, analyse=False, survey=False)) for _ in range(3)]
    assert [(len(each.plots), each.unplotted) for each in found] == [(2, None), (1, 1), (0, 2)]


def test_plots_do_not_use_up_the_time_of_the_check(context):
    def read(current):
        current.tally.add(np.ones(2), np.zeros(2), Rule(0, 0), str)
        if current.tally.plots:
            time.sleep(1.1)
        return current.tally.comparison(context)

    set_flags(context.session, wants_plots=True)
    with deadline(context, 1, "the check"):
        assert Evidence.of(in_passes(read, context, analyse=False, survey=False)).plots


ODD = st.sampled_from([math.nan, math.inf, -math.inf, 1e6, -1e6, 0.5])


@settings(
    max_examples=40,
    deadline=None,
    derandomize=True,
    suppress_health_check=["function_scoped_fixture"],
)
@given(
    length=st.integers(2, 90_000),
    changes=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 1), ODD), max_size=8),
    cuts=st.lists(st.floats(0, 1), max_size=4),
    random=st.randoms(use_true_random=False),
)
def test_thinning_keeps_the_extremes_and_every_kind_of_difference(
    context, length, changes, cuts, random
):
    sides = np.tile(np.sin(np.arange(length) / 7), (2, 1))
    sides[1, length // 2] += 0.01
    for share, side, value in changes:
        sides[side, int(share * (length - 1))] = value
    ends = sorted({0, length, *(int(share * length) for share in cuts)})
    boxes = random.sample([*pairwise(ends)], len(ends) - 1)

    def read(current):
        for start, stop in boxes:
            grid = Grid(str, (stop - start,), (start,), whole=(range(length),))
            current.tally.add(*sides[:, start:stop], Rule(0, 1e-3), grid, label="u")
        return current.tally.comparison(context)

    def kinds(pairs):
        states = np.where(np.isfinite(pairs), 0, pairs)
        with np.errstate(invalid="ignore"):
            is_beyond = abs(pairs[0] - pairs[1]) > 1e-3
        return set(map(repr, np.c_[states.T, is_beyond].tolist()))

    set_flags(context.session, wants_plots=True)
    found = in_passes(read, context, analyse=False, survey=False)
    if found.identical:
        return
    [curve] = Evidence.of(found).plots[0]["curves"]
    kept = np.array([curve["expected"], curve["actual"]])
    assert curve["count"] == length and len(curve["at"]) <= 3000
    assert curve["at"] == sorted(set(curve["at"])) and (curve["at"][0], curve["at"][-1]) == (
        0,
        length - 1,
    )
    assert np.array_equal(kept, sides[:, curve["at"]], equal_nan=True)
    assert kinds(kept) == kinds(sides)
    for whole, thinned in zip(sides, kept, strict=True):
        whole, thinned = whole[np.isfinite(whole)], thinned[np.isfinite(thinned)]
        assert {whole.min(initial=9), whole.max(initial=-9)} == {
            thinned.min(initial=9),
            thinned.max(initial=-9),
        }

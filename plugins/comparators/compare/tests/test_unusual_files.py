"""Pipes and special files, and what filters must not hide or move."""

import os
import subprocess

import pytest

from symtest import SymtestError
from symtest_comparing import Request


def compare(context, old, new, suffix=".log", **options):
    paths = context.folder / f"old{suffix}", context.folder / f"new{suffix}"
    for path, text in zip(paths, (old, new), strict=True):
        path.write_text(text)
    return Request.of(*paths, options, context, paths[0]).run(context)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (r"--file-type csv <(printf 'a\n1\n') <(printf 'a\n2\n')", 1),
        ("<(echo a) <(echo b) --end-line 1", 1),
        ("<(seq 100000) <(seq 100000)", 0),
        ("/dev/zero /dev/zero", 2),
    ],
)
def test_a_pipe_is_read_to_its_end(project, words, code):
    done = subprocess.run(
        ["bash", "-c", f"symtest compare {words}"], env=project.environment, capture_output=True
    )
    assert done.returncode == code, done.stderr


def test_a_file_that_has_no_size_is_read(context):
    paths = context.folder / "/proc/version", context.folder / "/proc/uptime"
    assert not Request.of(*paths, {}, context, paths[0]).run(context).identical


def test_pipes_in_two_trees_do_not_match(project, context):
    for name in ("old", "new"):
        (project / name).mkdir()
        os.mkfifo(project / name / "pipe")
    request = Request.of(project / "old", project / "new", {}, context, project / "old")
    assert "cannot be compared" in request.run(context).differences[0].actual
    with pytest.raises(SymtestError, match="is a pipe, a socket or a device"):
        Request.of(project / "old/pipe", project / "new/pipe", {}, context, project / "x.txt").run(
            context
        )


@pytest.mark.parametrize("name", ["pids", "paths", "sort", "trim", "drop ^#"])
def test_no_filter_hides_the_last_line_end(context, name):
    assert compare(context, "pid 4\ntotal 7\n", "pid 4\ntotal 7\n", filters=[name]).identical
    assert not compare(context, "pid 4\ntotal 7\n", "pid 4\ntotal 7", filters=[name]).identical


def test_a_line_that_is_dropped_takes_its_missing_end_along(context):
    assert compare(context, "total 7\n", "total 7\n# done", filters=["drop ^#"]).identical


def test_filters_that_empty_either_side_are_warned_of(context):
    assert compare(context, "a 1\n", "", filters=["keep zz"]).identical
    assert context.warnings[0].message == "the filters leave no line to compare"


@pytest.mark.parametrize(
    ("suffix", "options", "position"),
    [
        (".txt", {"filters": ["drop ^#"]}, "line 5"),
        (".txt", {"filters": ["replace # %", "drop ^%", "sort"], "rtol": 1e-3}, "line 5"),
        (".csv", {"filters": ["drop ^#"]}, "row 5, column 1"),
    ],
)
def test_a_position_is_that_in_the_file(context, suffix, options, position):
    found = compare(context, "#\n#\n#\n9\n1.0\n", "#\n9\n2.0\n", suffix, **options)
    assert found.differences[0].position.startswith(position)


@pytest.mark.parametrize(
    ("suffix", "options", "is_doubted"),
    [
        (".csv", {"filters": ["sort"], "start_line": 2}, True),
        (".csv", {"filters": ["drop ^id"], "start_line": 2}, True),
        (".log", {"filters": ["pids"], "start_column": 2}, True),
        (".csv", {"filters": ["pids"], "start_line": 2, "start_column": 2}, False),
        (".csv", {"filters": ["drop ^2"], "start_line": 2}, False),
    ],
)
def test_a_range_that_the_filters_move_is_warned_of(context, suffix, options, is_doubted):
    assert compare(context, *["id,v\n1,2\n2,3\n"] * 2, suffix, **options).identical
    assert any("the range counts" in each.message for each in context.warnings) is is_doubted


@pytest.mark.parametrize(
    ("row", "matches"), [("2026-01-01 10:00:00,{} MB", False), ('"2026-01-01 10:00:00,{}",x', True)]
)
def test_timestamps_leaves_the_next_cell_of_a_csv_file(context, row, matches):
    found = compare(context, row.format(512), row.format(128), ".csv", filters=["timestamps"])
    assert found.identical is matches


def test_a_filter_that_breaks_a_format_is_suspected(context):
    with pytest.raises(SymtestError, match="if a filter has broken the format"):
        compare(context, '{"pid": 1}', '{"pid": 2}', ".json", filters=["pids"])


def test_ignoring_every_file_of_a_tree_is_warned_of(project, context):
    old, new = (project.write(f"{side}/sub/r.csv", side).parent.parent for side in ("old", "new"))
    assert Request.of(old, new, {"ignore": "*.csv"}, context, old).run(context).identical
    assert context.warnings[0].message == "ignore leaves no file to compare, only folders"


@pytest.mark.parametrize(("extra", "is_doubted"), [(",\n", True), ("\n\n", False)])
def test_a_further_row_of_empty_cells_is_warned_of(context, extra, is_doubted):
    assert compare(context, "a,b\n1,2\n", f"a,b\n1,2\n{extra}", ".csv").identical
    assert bool(context.warnings) is is_doubted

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

"""Which comparator a file gets, and what it is given of a compressed one."""

import bz2
import gzip
import io
import lzma

import numpy as np
import pytest

from symtest import SymtestError
from symtest_comparing import Request, _packing

PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, "": bytes}
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
XDMF = b'<Xdmf><DataItem Format="HDF">\n data.bin:/heat</DataItem></Xdmf>'


def npy(value):
    np.save(file := io.BytesIO(), [value])
    return file.getvalue()


def request(context, names, old, new, **options):
    """`names` is one for both sides, or two."""
    paths = context.folder / "old" / names.split()[0], context.folder / "new" / names.split()[-1]
    for path, content in zip(paths, (old, new), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return Request.of(*paths, options, context, paths[0])


def matches(context, *files, **options):
    return request(context, *files, **options).run(context).identical


def tree_matches(context, **options):
    sides = context.folder / "old", context.folder / "new"
    return Request.of(*sides, options, context, sides[0]).run(context).identical


@pytest.mark.parametrize(("old", "new"), [(".gz", ""), ("", ".bz2"), (".xz", ".gz")])
def test_either_side_is_opened_and_is_then_exact(context, old, new):
    def files(value):
        return f"a.csv{old} a.csv{new}", PACKERS[old](b"u\n1.0\n"), PACKERS[new](b"u\n%s\n" % value)

    assert matches(context, *files(b"1.00"))
    assert not matches(context, *files(b"1.0000001"))
    assert matches(context, *files(b"1.0000001"), rtol=1e-6)


def test_a_diff_names_the_compressed_file_and_its_lines(context):
    files = "a.LOG.GZ", gzip.compress(b"took 1\nx\n"), gzip.compress(b"took 2\ny\n")
    found = request(context, *files, filters=["drop took"]).run(context)
    assert found.differences[0].position == "line 2"
    assert "old/a.LOG.GZ (filtered)" in found.diff


@pytest.mark.parametrize(
    ("name", "content", "options", "kind"),
    [
        ("a.npy", npy(1.0), {}, "npy"),
        ("a.npy", npy(1.0), {"similarity": True}, "binary"),
        ("a.npy", npy(1.0), {"start_line": 9}, "binary"),
        ("a.npy", npy(1.0), {"encoding": "latin-1", "chunk_size": 1}, "npy"),
        ("a.vtk", b"1\n", {"start_line": 1, "rtol": 1}, "text"),
        ("a.vtk", b"1\n", {"filters": ["sort"]}, "text"),
        ("a.dat", b"1\n", {}, "binary"),
        ("a.dat", b"1\n", {"scale_tol": 1}, "text"),
        ("a.dat", b"1\n", {"interpolate": "1"}, "table"),
        ("a.dat.gz", gzip.compress(b"1\n"), {}, "binary"),
        ("a.dat.gz", gzip.compress(b"1\n"), {"rtol": 1}, "text"),
        ("a.csv.gz", gzip.compress(b"1\n"), {"start_line": 11}, "binary"),
        ("a.csv.gz", gzip.compress(b"1\n"), {"start_line": 1, "rtol": 1}, "csv"),
        ("a.pcap.gz", gzip.compress(b"1\n"), {}, "binary"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_the_options_show_how_a_file_is_meant(context, name, content, options, kind):
    assert request(context, name, content, content, **options).type == kind


def test_a_tolerance_on_unknown_bytes_is_an_error(context):
    with pytest.raises(SymtestError, match="neither text nor of a known type"):
        request(context, "a.dat", b"\0", b"\0", rtol=1)


@pytest.mark.parametrize("name", ["a.npy", "a.nc", "a.parquet", "a.vtu", "a.mat", "a.json.gz"])
def test_equal_bytes_match_whatever_they_hold(context, name):
    assert matches(context, name, b"\0junk", b"\0junk")
    assert matches(context, name, b"\0junk", b"\0junk", rtol=1e-3)
    with pytest.raises(SymtestError, match=rf"old/{name} cannot be read as"):
        matches(context, name, b"\0junk", b"\0other")


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
def test_a_damaged_file_or_a_bomb_is_an_error(context, monkeypatch, suffix):
    monkeypatch.setattr(_packing, "ALWAYS_UNPACKED", 2**20)
    good, bomb = PACKERS[suffix](b"1\n"), PACKERS[suffix](bytes(2**22))
    for bad, cause in ((good[:-3], "ended before"), (b"", "empty"), (b"1\n", ""), (bomb, "limit")):
        with pytest.raises(SymtestError, match=rf"new/a.txt\{suffix} cannot be read as .*{cause}"):
            matches(context, f"a.txt{suffix}", good, bad)


def test_binary_gets_the_file_as_it_is(context):
    files = gzip.compress(b"1\n", mtime=1), gzip.compress(b"1\n", mtime=2)
    assert not matches(context, "a.txt.gz", *files, type="binary")
    assert "name its type" in request(context, "a.gz", *files).run(context).summary


def test_a_plain_baseline_under_a_compressed_name_still_opens(context):
    assert matches(context, "a.txt.gz a.txt", b"1\n", b"1\n", type="text")


@pytest.mark.parametrize("name", ["a.h5", "a.txt", "a.bin", "a.npy", "a.csv.gz"])
def test_a_git_lfs_pointer_is_named(context, name):
    with pytest.raises(SymtestError, match="is a Git LFS pointer"):
        matches(context, name, POINTER, b"1\n")
    assert name == "a.h5" or matches(context, name, POINTER, POINTER)


def test_data_in_another_file_warns_unless_that_is_compared(context):
    assert matches(context, "a.xdmf", XDMF, XDMF) and tree_matches(context)
    assert matches(context, "a.xml", XDMF, XDMF)
    assert len(context.warnings) == 3
    assert "a.xdmf keeps its data in data.bin, which is not" in context.warnings[0].message
    context.warnings.clear()
    request(context, "data.bin", b"1", b"1")
    assert tree_matches(context) and matches(context, "a.xdmf", XDMF, XDMF)
    assert not context.warnings


@pytest.mark.parametrize(
    ("name", "old", "new", "types"),
    [
        ("a.npy", npy(1.0), npy(1.001), {".npy": "npy"}),
        ("a.DAT", b"1.0\n", b"1.001\n", {"dat": "text"}),
        ("a.csv.gz", gzip.compress(b"1.0\n"), gzip.compress(b"1.001\n"), {".csv": "csv"}),
    ],
    ids=["npy", "unknown", "compressed"],
)
def test_a_trees_tolerance_reaches_such_a_file_only_through_a_map(context, name, old, new, types):
    request(context, name, old, new)
    assert not tree_matches(context, rtol=0.01)
    assert tree_matches(context, rtol=0.01, by_extension=types)
    assert tree_matches(context, scale_tol=0.01, by_extension=types)
    assert not tree_matches(context, rtol=1e-6, by_extension=types)


def test_a_trees_options_for_binary_still_reach_an_array_file(context):
    request(context, "a.mat", b"\0Monday", b"\0Friday")
    assert tree_matches(context, types={"binary": {"start_line": 5}})


def test_a_project_maps_extensions_and_an_update_compresses(project):
    project.write("suite/symtest.yaml", "compare: {types: {.dat: table}}")
    project.write(
        "suite/test_cases.yaml",
        """
        test_cases:
          - name: solve
            command: sh -c "echo ' 1.001  2' >out.dat"
            expected: {compare_files: [{actual: out.dat, baseline: want.dat.gz, comment: "%"}]}
        """,
    )
    project.write("want.dat.gz", gzip.compress(b"% old\n1.0 2\n"))
    assert "line 2, column 1" in project.symtest("run", "suite/test_cases.yaml", exits=1).stdout
    project.symtest("run", "suite/test_cases.yaml", "--update-baseline", "--yes")
    assert gzip.decompress((project / "want.dat.gz").read_bytes()) == b" 1.001  2\n"
    project.write("suite/symtest.yaml", "compare:\n  types: {.dat: tabel}")
    error = project.symtest("run", "suite/test_cases.yaml", exits=1).stdout
    assert "symtest.yaml:2" in error and "did you mean 'table'" in error


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
def test_every_stream_of_a_file_counts(context, suffix):
    name, pack = f"a.txt a.txt{suffix}", PACKERS[suffix]
    long = b"".join(b"%d\n" % (number**3) for number in range(20_000))
    assert matches(context, name, b"1\n" + long, pack(b"1\n") + bytes(4) + pack(long))
    for tail in (b"2\n", pack(b"2\n")[:-9] + b"damaged!!"):
        with pytest.raises(SymtestError, match="cannot be read as"):
            matches(context, name, b"1\n", pack(b"1\n") + tail)

"""Data that lives in other files. The result is in the current folder, and the baseline in golden/."""

import shutil

import h5py
import numpy as np
import pytest
from h5py import h5d, h5p, h5s, h5t
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symtest import SymtestError, configure
from symtest_comparing import Request
from symtest_h5 import H5


@pytest.fixture
def here(context, monkeypatch):
    (context.folder / "golden").mkdir()
    monkeypatch.chdir(context.folder)
    return context.folder


def compare(context, **options):
    folder = context.folder
    return configure(H5, options).compare(folder / "golden/out.h5", folder / "out.h5", context)


def save(path, **items):
    with h5py.File(path, "w") as file:
        file.update(items)


def map_onto(path, source, name="x", size=2):
    layout = h5py.VirtualLayout((size,), "f8")
    layout[:] = h5py.VirtualSource(source, name, (size,))
    with h5py.File(path, "a") as file:
        file.create_virtual_dataset("v", layout)


def unlimited(start, stride, block):
    space = h5s.create_simple((0,), (h5s.UNLIMITED,))
    space.select_hyperslab((start,), (h5s.UNLIMITED,), (stride,), (block,))
    return space


def map_unlimited(path, *mappings):
    plist = h5p.create(h5p.DATASET_CREATE)
    plist.set_fill_value(np.array(-1.0))
    for mapping in mappings:
        plist.set_virtual(*mapping)
    with h5py.File(path, "w") as file:
        h5d.create(file.id, b"v", h5t.IEEE_F64LE, h5s.create_simple((0,), (h5s.UNLIMITED,)), plist)


def virtual(folder, value):
    save(folder / "part0", x=[1.0, value])
    map_onto(folder / "out.h5", "part0")


def series(folder, value):
    save(folder / "part0", x=[1.0, value])
    save(folder / "part1", x=[3.0, 4.0])
    map_unlimited(folder / "out.h5", (unlimited(0, 2, 2), b"part%b", b"x", h5s.create_simple((2,))))


def nested(folder, value):
    save(folder / "part0", x=[1.0, value])
    map_onto(folder / "100%.h5", "part0")
    map_onto(folder / "out.h5", "100%%.h5", "v")


def raw(folder, value):
    (folder / "part0").write_bytes(b"head" + np.array([1.0, value]).tobytes())
    with h5py.File(folder / "out.h5", "w") as file:
        file.create_dataset("v", (2,), "f8", external=[("part0", 4, h5py.h5f.UNLIMITED)])


def linked(folder, value):
    save(folder / "part0", x=[1.0, value])
    save(folder / "out.h5", v=h5py.ExternalLink("part0", "/x"))


def virtual_over_a_link(folder, value):
    save(folder / "part0", x=[1.0, value])
    save(folder / "out.h5")
    save(folder / "links.h5", x=h5py.SoftLink("/far/x"), far=h5py.ExternalLink("part0", "/"))
    map_onto(folder / "out.h5", "links.h5")


def virtual_over_raw(folder, value):
    raw(folder, value)
    (folder / "out.h5").rename(folder / "inner.h5")
    map_onto(folder / "out.h5", "inner.h5", "v")


every_kind = pytest.mark.parametrize(
    "write", [virtual, series, nested, raw, linked, virtual_over_a_link, virtual_over_raw]
)


@every_kind
@pytest.mark.parametrize("options", [{}, {"tables": "v"}])
def test_each_side_reads_its_own_sources(context, here, monkeypatch, write, options):
    for name in ("VDS", "EXT", "EXTFILE"):
        monkeypatch.setenv(f"HDF5_{name}_PREFIX", str(here))
    write(here / "golden", 2)
    write(here, 999)
    assert [each[:3] for each in compare(context, **options).differences] == [("v[1]", 2, 999)]
    shutil.copy(here / "part0", here / "golden")
    assert compare(context, **options).identical
    assert not context.warnings


@every_kind
def test_an_absent_source_is_named(context, here, write):
    write(here / "golden", 2)
    write(here, 2)
    (here / "golden/part0").unlink()
    with pytest.raises(SymtestError, match=r"golden/part0, which does not exist.*copy its sources"):
        compare(context)
    (here / "part0").unlink()
    with pytest.raises(SymtestError, match="part0, which does not exist"):
        compare(context)


@every_kind
def test_one_source_for_both_sides_is_no_comparison(context, here, write):
    write(here, 2)
    shutil.copy(here / "out.h5", here / "want.h5")
    with pytest.raises(SymtestError, match=r"both sides read it from .*part0"):
        H5().compare(here / "want.h5", here / "out.h5", context)


@pytest.mark.parametrize("write", [virtual, series, nested, linked])
def test_a_source_must_hold_its_dataset(context, here, write):
    for folder in (here, here / "golden"):
        write(folder, 2)
        save(folder / "part0", other=[1.0])
    with pytest.raises(SymtestError, match=r"part0 has no .*x'"):
        compare(context)


@pytest.mark.parametrize("write", [virtual, raw])
def test_a_source_must_be_long_enough(context, here, write):
    for folder in (here, here / "golden"):
        write(folder, 2)
        save(folder / "part0", x=[1.0]) if write is virtual else (folder / "part0").write_text("")
    with pytest.raises(SymtestError, match=r"part0 (ends before|does not fit)"):
        compare(context)


def test_a_series_does_not_go_on_in_the_current_folder(context, here):
    series(here, 2)
    series(here / "golden", 2)
    (here / "golden/part1").unlink()
    for options in ({}, {"structure_only": True}):
        assert compare(context, **options).differences[0][:3] == ("v/shape", (2,), (4,))


def test_a_source_may_be_in_the_same_file(context, here):
    for folder, value in ((here / "golden", 2), (here, 3)):
        save(folder / "out.h5", x=[1.0, value])
        map_onto(folder / "out.h5", ".")
    with h5py.File(here / "out.h5"):
        assert [each.position for each in compare(context).differences] == ["v[1]", "x[1]"]


def test_a_source_may_be_open_already(context, here):
    virtual(here / "golden", 2)
    virtual(here, 3)
    with h5py.File(here / "part0"), h5py.File(here / "golden/part0"):
        assert compare(context).differences[0][:3] == ("v[1]", 2, 3)


def test_an_absolute_name_gives_way_to_the_baselines_own_copy(context, here):
    save(here / "part0", x=[1.0, 2.0])
    map_onto(here / "out.h5", str(here / "part0"))
    shutil.copy(here / "out.h5", here / "golden")
    with pytest.raises(SymtestError, match="both sides read it"):
        compare(context)
    save(here / "golden/part0", x=[1.0, 5.0])
    found = compare(context)
    assert found.differences[0][:3] == ("v[1]", 5, 2)
    assert "golden/part0; an update of the baseline does not replace" in found.summary


def test_a_link_to_a_common_input_is_a_warning(context, here):
    save(here / "mesh.h5", x=[1.0])
    for folder in (here, here / "golden"):
        save(folder / "out.h5", u=[1.0], mesh=h5py.ExternalLink(here / "mesh.h5", "/x"))
    assert compare(context).identical
    assert "mesh: both sides read it" in context.warnings[0].message


def test_loops_end(context, here):
    for folder in (here, here / "golden"):
        save(folder / "out.h5", x=[1], back=h5py.ExternalLink("out.h5", "/"), s=h5py.SoftLink("/s"))
        map_onto(folder / "out.h5", ".", "v")
    assert compare(context, ignore=["v", "*/v"]).identical
    for name in "vs":
        with pytest.raises(SymtestError, match="loop"):
            compare(context, tables=name)


def test_what_is_not_compared_needs_no_source(context, here):
    for folder in (here, here / "golden"):
        save(folder / "out.h5", u=[1.0])
        map_onto(folder / "out.h5", "absent.h5")
    for options in ({"ignore": "v"}, {"tables": "u"}, {"structure_only": True}):
        assert compare(context, **options).identical


@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.integers(1, 4), min_size=2, max_size=2), st.integers(1, 3), st.integers(1, 3))
def test_unlimited_mappings_give_what_hdf5_gives(context, here, lengths, block, source_block):
    mappings = []
    for number, length in enumerate(lengths):
        with h5py.File(here / f"part{number}", "w") as file:
            # HDF5 itself cannot read a source that ends within a block.
            file["x"] = np.arange(3 * length) + 100.0 * number
        region, part = unlimited(number * block, 2 * block, block), unlimited(0, 3, source_block)
        mappings.append((region, b"part%d" % number, b"x", part))
    map_unlimited(here / "out.h5", *mappings)
    with h5py.File(here / "out.h5") as file:
        save(here / "golden/out.h5", v=file["v"][:])
    assert compare(context).differences == ()


def test_a_new_baseline_asks_for_its_sources(project):
    virtual(project.folder, 2)
    project.write("t.txtar", "compare ${root}/out.h5 ${root}/golden/out.h5\n")
    (project / "golden").mkdir()
    shutil.copy(project / "out.h5", project / "golden")
    said = project.symtest("run", "--update-baseline", "--yes", exits=1).stdout
    assert "golden/part0, which does not exist" in said and "copy its sources too" in said


def test_equal_bytes_in_two_trees_do_not_hide_sources_outside_them(project, context):
    for side, value in (("old", 1.0), ("new", 2.0)):
        (project / side / "tree").mkdir(parents=True)
        with h5py.File(project / side / "part.h5", "w") as file:
            file["x"] = [value]
    with h5py.File(project / "old/tree/out.h5", "w") as file:
        file.create_group("g")["v"] = h5py.ExternalLink("../part.h5", "x")
    shutil.copy(project / "old/tree/out.h5", project / "new/tree")
    old, new = project / "old/tree", project / "new/tree"
    (difference,) = Request.of(old, new, {}, context, old).run(context).differences
    assert difference.position.startswith("out.h5: g/v")

"""The rarer parts of the HDF5 specification."""

import sys

import h5py
import numpy as np
import pytest
from h5py import h5a, h5d, h5r, h5s, h5t
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from symtest import SymtestError, configure
from symtest_h5 import H5


def compare(context, fill, old, new, **options):
    """`fill` writes a file from a value. The two files are of different format versions."""
    paths = context.folder / "old.h5", context.folder / "new.h5"
    for path, value, version in zip(paths, (old, new), ("earliest", "latest"), strict=True):
        with h5py.File(path, "w", libver=version) as file:
            fill(file, value)
    return [each.position for each in configure(H5, options).compare(*paths, context).differences]


def stored(file, typed):
    """Bytes of any HDF5 type, as a dataset and as an attribute."""
    kind, data = typed
    values = np.frombuffer(data, f"V{kind.get_size()}").copy()
    space = h5s.create_simple(values.shape)
    h5d.create(file.id, b"x", kind, space).write(h5s.ALL, h5s.ALL, values, mtype=kind)
    h5a.create(file.id, b"x", kind, space).write(values, mtype=kind)


def opaque(tag=b"sensor"):
    kind = h5t.create(h5t.OPAQUE, 2)
    kind.set_tag(tag)
    return kind


def table(kind):
    outer = h5t.create(h5t.COMPOUND, kind.get_size())
    outer.insert(b"field", 0, kind)
    return outer


def string(padding):
    kind = h5t.C_S1.copy()
    kind.set_size(4)
    kind.set_strpad(padding)
    return kind


@pytest.mark.parametrize("wrap", [lambda kind: kind, table, lambda k: h5t.array_create(k, (1,))])
@pytest.mark.parametrize(
    ("kind", "other"),
    [(opaque(), opaque(b"other")), (h5t.STD_B16LE, h5t.STD_U16LE), (h5t.STD_B16BE, h5t.STD_U16BE)],
)
def test_opaque_types_and_bit_fields_are_exact(context, wrap, kind, other):
    usual = wrap(kind), b"abcd"
    assert compare(context, stored, usual, usual) == []
    attribute, element = compare(context, stored, usual, (wrap(kind), b"abce"), rtol=0.5)
    assert attribute == "attrs/x" and element.startswith("x[1]")
    assert compare(context, stored, usual, (wrap(other), b"abcd")) == ["attrs/x", "x/dtype"]


def test_the_padding_of_strings_is_free(context):
    usual = string(h5t.STR_NULLPAD), b"ab\0\0"
    assert compare(context, stored, usual, (string(h5t.STR_SPACEPAD), b"ab  ")) == []
    assert compare(context, stored, usual, (string(h5t.STR_NULLTERM), b"ab\0?")) == []
    assert compare(context, stored, usual, (usual[0], b"ab \0")) == ["attrs/x", "x[0]"]


def test_a_type_that_cannot_be_read_is_trouble(context):
    typed = h5t.UNIX_D32LE, b"abcd"
    with pytest.raises(SymtestError, match="x: h5py cannot read its type"):
        compare(context, stored, typed, typed)


def ragged(file, row):
    kind = h5py.vlen_dtype(row.dtype)
    rows = np.empty(2, kind)
    rows[0], rows[1] = row, row[:1]
    file["x"] = file.attrs["x"] = rows
    file["table"] = np.array([(row,)], [("row", kind)])


@pytest.mark.parametrize("kind", ["i4", "f8", "c8"])
def test_byte_order_is_free_in_ragged_rows(context, kind):
    big = np.array([1, 2], f">{kind}")
    assert compare(context, ragged, big, big.astype(f"<{kind}")) == []
    found = compare(context, ragged, big, np.array([1, 3], f">{kind}"))
    assert found == ["attrs/x", "table[0].row[1]", "x[0][1]"]


def test_an_enum_in_a_ragged_row_takes_no_tolerance(context):
    kind = h5py.enum_dtype({"on": 10, "off": 11}, "i2")
    old, new = np.array([10, 10], kind), np.array([10, 11], kind)
    assert "x[0][1]" in compare(context, ragged, old, new, rtol=0.5)


def plain(file, value):
    file["x"] = file.attrs["x"] = value


def dates(*days):
    return np.array(days, h5py.opaque_dtype("M8[D]"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (np.longdouble(1), 1 + np.finfo(np.longdouble).eps),
        (np.clongdouble(complex("nan+1j")), np.clongdouble(complex("nan+2j"))),
        (dates("NaT", "2020-01-01"), dates("NaT", "2020-01-02")),
        (h5py.Empty("f8"), h5py.Empty("f4")),
        (h5py.Empty("f8"), np.zeros(0)),
        (np.zeros((0, 2)), np.zeros((0, 3))),
        (np.float64(1), np.ones(1)),
    ],
)
def test_a_value_equals_itself_and_not_its_neighbour(context, old, new):
    assert compare(context, plain, old, old) == []
    assert len(compare(context, plain, old, new, rtol=0, atol=0)) == 2


def test_unwritten_data_is_its_fill_value_however_large(context):
    def unwritten(file, fill):
        file.create_dataset("x", (10**7, 10**7), "f8", chunks=(100, 100), fillvalue=fill)

    assert compare(context, unwritten, 1, 1) == []
    assert compare(context, unwritten, 1, 2) == ["x[0, 0]"]


def referring(file, make):
    for name in "ab":
        file[name] = np.zeros((3, 3))
    reference = make(file)
    kind = h5py.regionref_dtype if isinstance(reference, h5r.RegionReference) else h5py.ref_dtype
    file.create_dataset("x", (1,), kind)[0] = file.attrs["x"] = reference
    file["table"] = np.array([(reference,)], [("to", kind)])


EVERY_HOLDER = ["attrs/x", "table[0].to", "x[0]"]


def test_a_region_goes_by_its_elements(context):
    def rows(first):
        return lambda file: file["a"].regionref[first : first + 2]

    assert compare(context, referring, rows(0), rows(0)) == []
    assert compare(context, referring, rows(0), rows(1)) == EVERY_HOLDER


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(arrays.arrays(bool, (3, 3)), st.integers(0, 8), st.booleans())
def test_points_and_blocks_are_equal_just_when_they_select_the_same(context, mask, cell, flip):
    def blocks(file):
        space = file["a"].id.get_space()
        space.select_none()
        for corner in np.argwhere(mask):
            space.select_hyperslab(tuple(corner), (1, 1), op=h5s.SELECT_OR)
        return h5r.create(file.id, b"a", h5r.DATASET_REGION, space)

    other = mask.copy()
    other.flat[cell] ^= flip
    found = compare(context, referring, blocks, lambda file: file["a"].regionref[other])
    assert found == (EVERY_HOLDER if flip else [])


def test_null_and_dangling_references(context):
    def null(file):
        return h5py.Reference()

    def dangling(file, value):
        referring(file, lambda file: file["b"].ref)
        del file["b"]

    assert compare(context, referring, null, null) == []
    assert compare(context, referring, null, lambda file: file["a"].ref) == EVERY_HOLDER
    assert not context.warnings
    assert compare(context, dangling, None, None) == []
    assert "deleted or unnamed object" in context.warnings[0].message


def test_a_reference_does_not_depend_on_which_name_came_first(context):
    def fill(file, names):
        file[names[0]] = [1]
        file[names[1]] = file[names[0]]
        file.attrs["to"] = file[names[0]].ref

    assert compare(context, fill, "pq", "qp") == []


def test_dimension_scales_are_attached_in_any_order(context):
    def fill(file, attached):
        file["x"], file["p"], file["q"] = [1.0], [[2.0]], [[3.0]]
        file["x"].make_scale("x")
        for name, axis in attached.items():
            file[name].dims[axis].attach_scale(file["x"])

    assert compare(context, fill, {"p": 0, "q": 0}, {"q": 0, "p": 0}) == []
    found = compare(context, fill, {"p": 0, "q": 0}, {"q": 1, "p": 0})
    assert found == ["q/attrs/DIMENSION_LIST", "x/attrs/REFERENCE_LIST"]


def test_a_missing_filter_is_trouble_with_a_remedy(context, monkeypatch):
    def fill(file, number):
        data = file.create_dataset("x", (4,), "f8", compression=number, allow_unknown_filter=True)
        data.id.write_direct_chunk((0,), bytes(32))

    monkeypatch.setitem(sys.modules, "hdf5plugin", None)
    with pytest.raises(SymtestError, match=r"x: .*old\.h5 needs .*32001 \(Blosc\).*hdf5plugin"):
        compare(context, fill, 32001, 32001)


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_file_may_be_open_already(context, mode):
    compare(context, plain, 1.0, 1.0)
    with h5py.File(context.folder / "old.h5", mode) as file:
        assert H5().compare(context.folder / "old.h5", context.folder / "new.h5", context).identical
        assert file["x"][()] == 1


def items(file, value):
    file.update(value)


def test_a_colon_in_a_name_does_not_widen_an_option(context):
    old, new = ({"t": [1.0], "t:utc": [value]} for value in (1.0, 2.0))
    assert compare(context, items, old, new, ignore="t") == ["t:utc[0]"]
    assert compare(context, items, old, new, tolerances={"t": {"atol": 5}}) == ["t:utc[0]"]


def test_ignoring_every_field_or_attribute_leaves_nothing(context):
    rows = {"t": np.zeros(1, [("a", "f8"), ("b", [("c", "f8")])])}
    with pytest.raises(SymtestError, match="leaves nothing"):
        compare(context, items, rows, rows, ignore=["t:a", "t:b.c"])
    with pytest.raises(SymtestError, match="leaves nothing"):
        compare(context, lambda file, n: file.attrs.create("a", n), 1, 2, ignore="attrs/a")


@pytest.mark.parametrize(
    ("content", "options", "warning"),
    [
        ({}, {}, "no dataset or attribute"),
        ({"scalar": 1, "array": [1]}, {"start_line": 5}, "only scalars"),
    ],
)
def test_comparing_next_to_nothing_is_a_warning(context, content, options, warning):
    assert compare(context, items, content, content, **options) == []
    assert warning in context.warnings[0].message

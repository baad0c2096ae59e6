from unittest import mock

import h5py
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from symtest import SymtestError, configure
from symtest_fields import _boxes
from symtest_h5 import H5, _values

quick = settings(
    max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


def compare(context, old, new, **options):
    """Each side is a function that fills a file, or a mapping of datasets."""
    paths = context.folder / "old.h5", context.folder / "new.h5"
    for path, fill, userblock in zip(paths, (old, new), (0, 512), strict=True):
        with h5py.File(path, "w", userblock_size=userblock) as file:
            fill(file) if callable(fill) else file.update(fill)
    return configure(H5, options).compare(*paths, context)


def places(comparison):
    return [difference.position for difference in comparison.differences]


@quick
@given(
    st.data(),
    st.sampled_from(["<f8", ">f8", "f4", "i8", "u1", "c16"]),
    arrays.array_shapes(max_side=3),
    st.integers(1, 64),
    st.booleans(),
)
def test_any_block_size_agrees_with_a_plain_comparison(context, data, dtype, shape, block, chunked):
    old = data.draw(arrays.arrays(dtype, shape, elements=st.integers(0, 2)))
    new = data.draw(arrays.arrays(dtype, shape, elements=st.integers(0, 2)))

    def fill(file):
        file.create_dataset(
            "d", data=new, chunks=tuple(min(n, 2) for n in shape) if chunked else None
        )

    with (
        mock.patch.object(_boxes, "BLOCK_BYTES", block),
        mock.patch.object(_values, "_LARGE", block),
    ):
        found = compare(context, {"d": old}, fill)
    assert sorted(places(found)) == [f"d{index}" for index in np.argwhere(old != new).tolist()]


def everything(change=""):
    def fill(file):
        def pick(name, usual, other):
            return other if change == name else usual

        file["a"], file["b"] = [1.0, np.nan], [1.0, np.nan]
        file["g/loop"] = file["/"]
        file["empty"] = h5py.Empty("f8")
        file["flag"] = pick("flag", True, False)
        file["fixed"] = np.array([pick("fixed", b"ab", b"ac")])
        file["word"] = pick("word", "é", "e")
        file["ref"] = file[pick("ref", "a", "b")].ref
        file["region"] = file["a"].regionref[pick("region", 0, 1) :]
        file["type"] = np.dtype(pick("type", "f4", "f8"))
        file.create_dataset("enum", data=[0], dtype=h5py.enum_dtype({pick("enum", "on", "off"): 0}))
        file.create_dataset("vectors", (2,), ("f8", (3,)))[1] = [0, 0, pick("vectors", 1, 2)]
        file.create_dataset("ragged", (2,), h5py.vlen_dtype("f8"))[1] = [1, pick("ragged", 2, 3)]
        nested = [("id", "i4"), ("name", h5py.string_dtype()), ("at", [("xy", "f8", (2,))])]
        file["table"] = np.array([(1, "x", ([1, pick("table", 2, 3)],))], nested)
        file["row"] = np.array((1, pick("row", "x", "y"), ([1, 2],)), nested)
        file["g"].attrs["to"] = file[pick("g/attrs/to", "a", "b")].ref

    return fill


@pytest.mark.parametrize(
    "name",
    [
        "flag",
        "fixed",
        "word",
        "ref",
        "region",
        "type",
        "enum",
        "vectors",
        "ragged",
        "table",
        "row",
        "g/attrs/to",
    ],
)
def test_every_kind_of_data_equals_its_copy_and_shows_a_change(context, name):
    assert places(compare(context, everything(), everything())) == []
    (found,) = compare(context, everything(), everything(name)).differences
    assert found.position.startswith(name)
    assert found.kind != "error"


def test_fields_have_their_own_tolerance_or_are_ignored(context):
    dtype = [("id", "i8"), ("x", "f8"), ("wall", "f8")]
    old, new = ({"g/t": np.array([row], dtype)} for row in ((1, 1.0, 5), (2, 1.1, 9)))
    assert places(compare(context, old, new, tolerances={"g": {"atol": 1}})) == [
        "g/t[0].id",
        "g/t[0].wall",
    ]
    own = {"/g/t:id": {"atol": 1}, "*:x": {"rtol": 0.1}}
    assert compare(context, old, new, tolerances=own, ignore=["g/t:wall", "nope"]).identical
    assert "nope" in context.warnings[0].message


@pytest.mark.parametrize(
    "options", [{"ignore": "*"}, {"start_line": 5}, {"tolerances": {"e": {"rtol": 0}}}]
)
def test_an_option_that_empties_the_check_is_an_error(context, options):
    with pytest.raises(SymtestError, match=r"nothing|no value|no numbers"):
        compare(context, {"d": [1.0]}, {"d": [1.0]}, **options)


def test_a_truncated_file_is_an_error_that_names_it(context):
    compare(context, {"d": np.ones(9999)}, {"d": np.ones(9999)})
    (new := context.folder / "new.h5").write_bytes(new.read_bytes()[:-100])
    with pytest.raises(SymtestError, match=r"new\.h5"):
        H5().compare(context.folder / "old.h5", new, context)

import struct
import zlib
from unittest import mock

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse

from symtest import SymtestError, configure
from symtest_comparing import _packing
from symtest_mat import Mat

CLASSES = {"f8": "double", "f4": "single", "i4": "int32", "b1": "logical", "c16": "double"}


def variables(heat=6.0, phase=2.0, cell=1.5, name="run", flag=True, entry=3.0):
    return {
        "heat": np.array([[1.0, 2, 3], [4, 5, heat]]),
        "run": {"name": name, "wave": np.array([[1 + 1j * phase]]), "ok": np.array([[flag]])},
        "list": np.array([[np.array([[7]], "i4"), np.array([[cell]], "f4"), ""]], object),
        "K": scipy.sparse.csc_matrix([[0, entry], [1.0, 0]]),
        "none": np.zeros((0, 3)),
    }


def save_73(path, values):
    """As MATLAB lays it out."""

    def put(group, name, value):
        if isinstance(value, dict):
            node, kind = group.create_group(name), "struct"
            for member, inner in value.items():
                put(node, member, inner)
        elif scipy.sparse.issparse(value):
            node, kind = group.create_group(name), "double"
            node.update(data=value.data, ir=value.indices, jc=value.indptr)
            node.attrs["MATLAB_sparse"] = value.shape[0]
        elif isinstance(value, str):
            return put_array(group, name, np.array([list(map(ord, value))], "u2"), "char")
        elif value.dtype == object:
            store = group.file.require_group("#refs#")
            items = [put(store, str(len(store)), item).ref for item in value.ravel("F")]
            references = np.array(items, h5py.ref_dtype).reshape(value.shape[::-1])
            node, kind = group.create_dataset(name, data=references), "cell"
        else:
            return put_array(group, name, value, CLASSES[value.dtype.str[1:]])
        node.attrs["MATLAB_class"] = np.bytes_(kind)
        return node

    def put_array(group, name, value, kind):
        stored = {"b": "u1", "c": [("real", "f8"), ("imag", "f8")]}.get(
            value.dtype.kind, value.dtype
        )
        data = value.view(stored).T if value.size else np.array(value.shape, "u8")
        node = group.create_dataset(name, data=data, compression="gzip")
        node.attrs.update(
            {"MATLAB_class": np.bytes_(kind)} | ({} if value.size else {"MATLAB_empty": 1})
        )
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in values.items():
            put(file, name, value)
    with open(path, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


WRITERS = {
    "5": scipy.io.savemat,
    "7": lambda path, values: scipy.io.savemat(path, values, do_compression=True),
    "7.3": save_73,
}


def places(context, old, new, write=scipy.io.savemat, **options):
    paths = context.folder / "old.mat", context.folder / "new.mat"
    scipy.io.savemat(paths[0], old)
    write(paths[1], new)
    return [each.position for each in configure(Mat, options).compare(*paths, context).differences]


@pytest.mark.parametrize("version", WRITERS)
@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        ({"heat": 6 + 1e-9, "phase": 2 + 1e-9, "entry": 3 + 1e-9}, []),
        ({"heat": 6.1}, ["heat[1, 2]"]),
        ({"phase": 2.1}, ["run/wave[0, 0]"]),
        ({"cell": 1.6}, ["list{2}[0, 0]"]),
        ({"name": "ran"}, ["run/name"]),
        ({"flag": False}, ["run/ok[0, 0]"]),
        ({"entry": 3.1}, ["K/values[1]"]),
    ],
)
def test_every_class_counts_in_every_version(context, version, change, wanted):
    assert places(context, variables(), variables(**change), WRITERS[version], rtol=1e-6) == wanted


def test_version_4_and_the_date_are_free(context):
    def redated(path, values):
        scipy.io.savemat(path, values)
        path.write_bytes(b"MATLAB 5.0 MAT-file, long ago".ljust(116) + path.read_bytes()[116:])

    heat = {"heat": variables()["heat"]}
    assert places(context, heat, heat, redated) == []
    assert places(context, heat, heat, lambda *given: scipy.io.savemat(*given, format="4")) == []


def test_an_array_of_structs_counts_from_one(context):
    def runs(last):
        return {"runs": np.array([[(1.0,), (last,)]], [("heat", object)])}

    assert places(context, runs(2.0), runs(3.0)) == ["runs(2)/heat[0, 0]"]


@pytest.mark.parametrize("version", WRITERS)
def test_a_truncated_file_is_an_error(context, version):
    def cut(path, values):
        WRITERS[version](path, values)
        path.write_bytes(path.read_bytes()[:-9])

    with pytest.raises(SymtestError, match=r"new\.mat cannot be read as a MAT file: .*truncated"):
        places(context, variables(), variables(), cut)


def test_a_bomb_is_refused_before_scipy_unpacks_it(context):
    def bomb(path, values):
        scipy.io.savemat(path, values)
        packed = zlib.compress(bytes(2**22))
        path.write_bytes(path.read_bytes() + struct.pack("II", 15, len(packed)) + packed)

    with (
        mock.patch.object(_packing, "ALWAYS_UNPACKED", 2**20),
        pytest.raises(SymtestError, match="unpacks to over 1 MiB"),
    ):
        places(context, {"a": 1}, {"a": 1}, bomb)


def test_a_cell_that_holds_itself_is_refused(context):
    def loop(path, values):
        save_73(path, {})
        with h5py.File(path, "r+") as file:
            cell = file.create_dataset("c", (1, 1), h5py.ref_dtype)
            cell[0, 0] = cell.ref

    with pytest.raises(SymtestError, match="nest more than 100 deep"):
        places(context, {"a": 1}, {}, loop)

"""HDF5 on the engine of fields, and its own readers for large datasets."""

from unittest import mock

import h5py
import numpy as np
import pytest

from symtest import configure
from symtest_fields import _boxes
from symtest_h5 import H5, _direct, _values

WAVE = np.sin(np.linspace(0, 6, 100))


def places(context, old, new, **options):
    paths = context.folder / "old.h5", context.folder / "new.h5"
    for path, content in zip(paths, (old, new), strict=True):
        with h5py.File(path, "w") as file:
            content(file) if callable(content) else file.update(content)
    return [each.position for each in configure(H5, options).compare(*paths, context).differences]


@pytest.mark.parametrize(
    ("new", "options", "same"),
    [
        (WAVE + 1e-6, {"scale_tol": 1e-5}, True),
        (WAVE * (1 + 1e-6), {"scale_tol": 1e-7}, False),
        (WAVE + 1e-6, {"norm": "l1"}, True),
        (-WAVE, {"tolerances": {"g": {"sign": "free"}}}, True),
        (WAVE.astype("f4"), {"ulps": 1}, True),
        (WAVE.astype("f4"), {"rtol": 1e-3}, False),
    ],
)
def test_a_dataset_is_a_field(context, new, options, same):
    assert (not places(context, {"g/u": WAVE}, {"g/u": new}, **options)) == same


def test_integers_get_no_scale_and_a_name_is_no_glob(context):
    assert places(context, {"n": [9000, 5]}, {"n": [9000, 6]}, scale_tol=1e-3) == ["n[1]"]
    old, new = {"u[m]": 1.0, "um": 1.0}, {"u[m]": 2.0, "um": 2.0}
    assert places(context, old, new, ignore=["u[m]"]) == ["um"]


@pytest.mark.parametrize("axis", ["/t", "table:t"])
def test_a_curve_on_other_time_steps(context, axis):
    def run(t, factor=2.0):
        t = np.array(t, float)
        return {"t": t, "u": factor * t, "table": np.rec.fromarrays([t, 2 * t], names="t,v")}

    old = run([0, 1, 2])
    assert places(context, old, run([0, 0.7, 1.6, 2]), interpolate=axis) == []
    assert places(context, old, run([0, 0.7, 1.6, 2], 2.1), interpolate=axis) == ["u[1]", "u[2]"]
    assert places(context, old, run([0, 0.7, 1.6]), interpolate=axis) == [axis.strip("/")]


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize("dtype", ["<f8", ">f4", "<i2"])
def test_gzip_chunks_are_read_as_hdf5_would(context, shuffle, dtype):
    values = np.arange(1, 121).reshape(10, 12).astype(dtype)
    values[8:] = 0

    def packed(file, wrong=False):
        how = {"chunks": (4, 5), "compression": "gzip", "shuffle": shuffle}
        dataset = file.create_dataset("u", values.shape, dtype, **how)
        dataset[:8] = values[:8]  # The last chunks stay unwritten.
        dataset[7, 11] += wrong

    def damaged(file):
        packed(file)
        file["u"].id.write_direct_chunk((4, 5), b"junk")

    with (
        mock.patch.object(_values, "_LARGE", 0),
        mock.patch.object(_direct, "_SMALLEST_CHUNK", 0),
        mock.patch.object(_boxes, "BLOCK_BYTES", 64),
        mock.patch.object(
            _direct.deflate, "zlib_decompress", wraps=_direct.deflate.zlib_decompress
        ) as inflate,
    ):
        assert places(context, {"u": values}, packed) == []
        assert inflate.call_count == 6
        assert places(context, {"u": values}, lambda file: packed(file, True)) == ["u[7, 11]"]
        assert places(context, damaged, damaged) == ["u"]

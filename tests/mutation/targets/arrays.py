"""The formats of named fields, and the tolerances that go by field in every numeric type."""

import gzip
import io
import tempfile
from functools import partial
from math import nan
from pathlib import Path

import numpy as np

from symtest_fields import require_library

from ..content import beyond, real, replaced, text, within
from ..model import Sample, target
from ..specs import compare
from . import hdf5, json_documents


def _on_disk(write):
    with tempfile.TemporaryDirectory() as folder:
        write(str(path := Path(folder, "file")))
        return path.read_bytes()


def _npy(fields, otherwise=False):
    save = np.savez_compressed if otherwise else np.savez
    save(file := io.BytesIO(), **fields)
    return file.getvalue()


def _netcdf(fields, otherwise=False):
    def write(path):
        version = "NETCDF4" if otherwise else "NETCDF3_64BIT_DATA"
        with require_library("netCDF4").Dataset(path, "w", format=version) as file:
            file.createDimension("x", None)
            for name, values in fields.items():
                file.createVariable(name, np.asarray(values).dtype, ("x",))[:] = values

    return _on_disk(write)


def _parquet(fields, otherwise=False):
    import pyarrow as pa
    from pyarrow import parquet

    layout = {"row_group_size": 2, "compression": "zstd"} if otherwise else {}
    return _on_disk(lambda path: parquet.write_table(pa.table(fields), path, **layout))


def _mesh(fields, otherwise=False):
    import meshio

    count = len(fields["id"])
    cells = [("vertex", np.arange(count).reshape(-1, 1))]
    mesh = meshio.Mesh(np.eye(count, 3), cells, point_data=dict(fields))
    return _on_disk(lambda path: meshio.vtu.write(path, mesh, True, "lzma" if otherwise else None))


def _mat(fields, otherwise=False):
    import scipy.io

    scipy.io.savemat(file := io.BytesIO(), fields, do_compression=otherwise)
    return file.getvalue()


def _rows(gap, fields, otherwise=False):
    rows = [list(fields), *zip(*fields.values(), strict=True)]
    return text((gap * (1 + otherwise)).join(map(str, row)) for row in rows)


def _blocks(fields):
    return text(f"{name}\n{' '.join(map(str, values))}\n" for name, values in fields.items())


def _xml(fields):
    elements = (f"<{name}>{each}</{name}>" for name in fields for each in fields[name])
    return text(["<r>", *elements, "</r>"])


# For each type: its file's name, how to make that from fields, and what else it must be told.
NEW = {
    "npy": ("a.npz", _npy, {}),
    "netcdf": ("a.nc", _netcdf, {}),
    "parquet": ("a.parquet", _parquet, {}),
    "mesh": ("a.vtu", _mesh, {}),
    "mat": ("a.mat", _mat, {}),
    "table": ("a.dat", partial(_rows, " "), {"type": "table"}),
}
ALL = NEW | {
    "csv": ("a.csv", partial(_rows, ","), {}),
    "h5": ("a.h5", lambda fields: hdf5.render({n: np.array(v) for n, v in fields.items()}), {}),
    "json": ("a.json", json_documents.render, {}),
    "text": ("a.txt", _blocks, {}),
    "xml": ("a.xml", _xml, {}),
}


def _plain(name, render, options, rng, form):
    heat = [real(rng) for _ in range(4)]
    fields, at = {"id": [10**6 + n for n in range(4)], "heat": heat}, rng.randrange(4)

    def having(value):
        return render(fields | {"heat": replaced(heat, at, value)})

    original = render(fields)
    return Sample(
        compare(form, name, original, rtol=1e-4, **options),
        original,
        significant={
            "a value beyond the tolerance": having(beyond(rng, heat[at], 1e-4)),
            "a value becomes NaN": having(nan),
            "a whole number within rtol": render(
                fields | {"id": replaced(fields["id"], at, 10**6 + 9)}
            ),
            "a field is renamed": render({"id": fields["id"], "warmth": heat}),
            "the last row is missing": render({key: each[:-1] for key, each in fields.items()}),
            "the file is truncated": original[: len(original) // 2],
        },
        free={
            "a value within the tolerance": having(within(rng, heat[at], 1e-4)),
            "another way to store it": render(fields, True),
        },
    )


def _by_field(name, render, options, rng, form):
    size = abs(real(rng))
    large, small = [size * 1e6, -size, 0.0], [size * 1e-3, size * 2e-3, 0.0]
    fields = {"id": [1, 2, 10**6], "large": large, "small": small, "mode": small}
    tolerances = {"mo*": {"sign": "free"}}
    original = render(fields)
    return Sample(
        compare(form, name, original, scale_tol=1e-3, tolerances=tolerances, **options),
        original,
        significant={
            "a small field is a tenth off": render(fields | {"small": [x * 1.1 for x in small]}),
            "an id changes": render(fields | {"id": [1, 3, 10**6]}),
            "half of a mode is negated": render(fields | {"mode": [-small[0], *small[1:]]}),
            "another field is negated": render(fields | {"small": [-x for x in small]}),
        },
        free={
            "noise beside large values": render(fields | {"large": [large[0], size, size]}),
            "a whole mode is negated": render(fields | {"mode": [-x for x in small]}),
        },
    )


for _type, _file in NEW.items():
    target(_type, every=2)(partial(_plain, *_file))
for _type, _file in ALL.items():
    target(f"{_type}-by-field", ("cases",), every=3)(partial(_by_field, *_file))


@target("csv-compressed", every=3)
def _compressed(rng, form):
    def packed(value, time=0):
        return gzip.compress(text(["u", repr(value)]), mtime=time)

    original = packed(value := real(rng))
    return Sample(
        compare(form, "a.csv.gz", original),
        original,
        significant={
            "a value within CSV's default tolerance": packed(value * (1 + 1e-7)),
            "the checksum is cut off": original[:-8],
        },
        free={"the time of compression": packed(value, 1)},
    )

"""Writes a.EXT and b.EXT. A process of its own, as a child's peak memory starts at its parent's."""

import json
import sys

import h5py
import netCDF4
import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

STEP = 500_000


def blocks(rows, factor):
    random = np.random.default_rng(1)
    for start in range(0, rows, STEP):
        yield start, (random.random((6, min(STEP, rows - start))) + 1) * factor


def write_h5(name, shape, rows, factor):
    with h5py.File(f"{name}.h5", "w") as file:
        if shape == "compound":
            table = file.create_dataset(
                "t", (rows,), [(key, "f8") for key in "wxyz"] + [("id", "i8")]
            )
        else:
            layout = {"compression": "gzip", "compression_opts": 1} if shape == "gzip" else {}
            datasets = [file.create_dataset(f"d{n}", (rows,), "f8", **layout) for n in range(4)]
        for start, block in blocks(rows, factor):
            part = slice(start, start + block.shape[1])
            if shape == "compound":
                table[part] = np.rec.fromarrays(
                    [*block[:4], np.arange(part.start, part.stop)], table.dtype
                )
            else:
                for dataset, values in zip(datasets, block, strict=False):
                    dataset[part] = values


def write_csv(name, shape, rows, factor):
    with open(f"{name}.csv", "wb") as file:
        file.write(b"a,b,c,d,e,f\n")
        for _, block in blocks(rows, factor):
            columns = list(block)
            if shape == "text":
                columns[:2] = [[f"node {n % 997}" for n in range(block.shape[1])]] * 2
            csv.write_csv(
                pa.table(columns, list("abcdef")), file, csv.WriteOptions(include_header=False)
            )


def write_txt(name, shape, rows, factor):
    with open(f"{name}.txt", "w") as file:
        for start, block in blocks(rows, factor):
            if shape == "columns":
                np.savetxt(file, block.T, "%.12e")
                continue
            for step, (t, u, v, w, p, _) in enumerate(block.T.tolist(), start):
                file.write(f"step {step}: t = {t}, velocity ({u}, {v}, {w}), p = {p}\n")


def write_json(name, shape, rows, factor):
    records = [
        {"id": number, "name": f"node {number}", "t": t, "p": p, "velocity": [u, v, w]}
        for start, block in blocks(rows, factor)
        for number, (t, p, u, v, w, _) in enumerate(block.T.tolist(), start)
    ]
    with open(f"{name}.json", "w") as file:
        json.dump(records, file)


def write_npy(name, shape, rows, factor):
    with open(f"{name}.npy", "wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (rows, 4)}
        np.lib.format.write_array_header_1_0(file, header)
        for _, block in blocks(rows, factor):
            file.write(block[:4].T.tobytes())


def write_nc(name, shape, rows, factor):
    with netCDF4.Dataset(f"{name}.nc", "w") as file:
        file.createDimension("row", rows)
        variables = [file.createVariable(key, "f8", ("row",)) for key in "wxyz"]
        for start, block in blocks(rows, factor):
            for variable, values in zip(variables, block, strict=False):
                variable[start : start + len(values)] = values


def write_parquet(name, shape, rows, factor):
    schema = pa.schema([(key, pa.float64()) for key in "wxyz"])
    with parquet.ParquetWriter(f"{name}.parquet", schema) as writer:
        for _, block in blocks(rows, factor):
            writer.write_table(pa.table(list(block[:4]), schema=schema))


kind, shape, rows = sys.argv[1:]
for name, factor in (("a", 1), ("b", 1.5 if shape == "differing" else 1 + 1e-9)):
    globals()[f"write_{kind}"](name, shape, int(rows), factor)

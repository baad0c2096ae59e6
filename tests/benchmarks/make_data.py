"""Writes a.EXT and b.EXT. A process of its own, as a child's peak memory starts at its parent's."""

import sys

import h5py
import numpy as np
import pyarrow as pa
from pyarrow import csv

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


kind, shape, rows = sys.argv[1:]
for name, factor in (("a", 1), ("b", 1.5 if shape == "differing" else 1 + 1e-9)):
    {"h5": write_h5, "csv": write_csv}[kind](name, shape, int(rows), factor)

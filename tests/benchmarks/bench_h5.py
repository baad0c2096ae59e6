"""HDF5 files in which every value is off by 1e-9."""

from harness import target

ROWS = 31_250_000


def measure(bench):
    ours = {"ours": [bench.ours / "compare-files", "a.h5", "b.h5", "--rtol", "1e-6"]}
    both = ours | {"h5diff": ["h5diff", "-q", "-p", "1e-6", "a.h5", "b.h5"]}
    bench.make("h5", "plain", ROWS // 10)
    small = bench.race("HDF5: 100 MB", ours)["ours"]
    bench.make("h5", "plain", ROWS)
    figures = bench.race("HDF5: two 1 GB files, 4 float64 datasets", both)
    target("ours / h5diff", figures["ours"].seconds / figures["h5diff"].seconds, 0.4)
    target("our MiB", figures["ours"].mebibytes, 150)
    target("our memory at ten times the rows", figures["ours"].mebibytes / small.mebibytes, 1.2)
    for shape in ("gzip", "compound", "differing"):
        bench.make("h5", shape, ROWS // 10)
        figures = bench.race(f"HDF5: 100 MB, {shape}", both, exits=int(shape == "differing"))
        if shape == "gzip":
            target("ours / h5diff", figures["ours"].seconds / figures["h5diff"].seconds, 0.7)

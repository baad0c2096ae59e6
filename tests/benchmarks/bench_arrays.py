"""Two files of 1 GB, in which every value is off by 1e-9, against loading both whole."""

from harness import target

ROWS = 31_250_000
# For each extension: what to import, and the arrays of the file `name`.
LOADERS = {
    "npy": ("numpy", "[numpy.load(name)]"),
    "nc": ("netCDF4", "[each[:] for each in netCDF4.Dataset(name).variables.values()]"),
    "parquet": ("pyarrow.parquet", "pyarrow.parquet.read_table(name).columns"),
}
SCRIPT = """
import sys, numpy, {}
old, new = ({} for name in sys.argv[1:])
sys.exit(not all(numpy.allclose(*pair, rtol=1e-6, atol=0) for pair in zip(old, new)))
"""


def measure(bench):
    for kind, loader in LOADERS.items():
        files = [f"a.{kind}", f"b.{kind}"]
        ours = {"ours": [bench.ours / "compare-files", *files, "--rtol", "1e-6"]}
        whole = {"allclose": [bench.ours / "python", "-c", SCRIPT.format(*loader), *files]}
        bench.make(kind, "plain", ROWS // 10)
        small = bench.race(f".{kind}: 100 MB", ours)["ours"]
        bench.make(kind, "plain", ROWS)
        figures = bench.race(f".{kind}: two 1 GB files", ours | whole)
        target("ours / allclose", figures["ours"].seconds / figures["allclose"].seconds, 0.5)
        target("our MiB", figures["ours"].mebibytes, 200)
        target("our memory at ten times the rows", figures["ours"].mebibytes / small.mebibytes, 1.2)
        for name in files:
            (bench.folder / name).unlink()

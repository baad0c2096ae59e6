"""CSV files in which every value is off by 1e-9, compared with and without the `arrow` extra."""

from harness import ROOT, against_fastest, target

ROWS = 1_000_000


def measure(bench):
    no_extras = bench.environment("ours-no-extras", "--reinstall-package=symtest", ROOT)
    ours = {
        name: [programs / "compare-files", "a.csv", "b.csv", "--rtol", "1e-6"]
        for name, programs in (("ours", bench.ours), ("ours without arrow", no_extras))
    }
    peers = {
        "fieldcompare": [bench.peers / "fieldcompare", "file", "a.csv", "b.csv", "-rtol", "1e-6"],
        "numdiff": ["numdiff", "-q", "-s", ",\\n", "-r", "1e-6", "a.csv", "b.csv"],
    }
    bench.make("csv", "plain", ROWS // 10)
    small = bench.race("CSV: 100,000 rows", ours)
    bench.make("csv", "plain", ROWS)
    figures = bench.race("CSV: 1,000,000 rows of 6 floats", ours | peers)
    against_fastest(figures, 0.15)
    share = figures["ours without arrow"].seconds / figures["fieldcompare"].seconds
    target("ours without arrow / fieldcompare", share, 0.3)
    for name in ours:
        mebibytes = figures[name].mebibytes
        target(f"{name}, MiB", mebibytes, 400)
        target(f"{name}, memory at ten times the rows", mebibytes / small[name].mebibytes, 1.2)
    for shape in ("text", "differing"):
        bench.make("csv", shape, ROWS)
        bench.race(f"CSV: 1,000,000 rows, {shape}", ours, rounds=2, exits=int(shape == "differing"))

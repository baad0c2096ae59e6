"""CSV files in which every value is off by 1e-9."""

from harness import against_fastest, target

ROWS = 1_000_000


def measure(bench):
    ours = {"ours": [bench.ours / "compare-files", "a.csv", "b.csv", "--rtol", "1e-6"]}
    peers = {
        "fieldcompare": [bench.peers / "fieldcompare", "file", "a.csv", "b.csv", "-rtol", "1e-6"],
        "numdiff": ["numdiff", "-q", "-s", ",\\n", "-r", "1e-6", "a.csv", "b.csv"],
    }
    bench.make("csv", "plain", ROWS // 10)
    small = bench.race("CSV: 100,000 rows", ours)["ours"]
    bench.make("csv", "plain", ROWS)
    figures = bench.race("CSV: 1,000,000 rows of 6 floats", ours | peers)
    against_fastest(figures, 0.15)
    target("our MiB", figures["ours"].mebibytes, 400)
    target("our memory at ten times the rows", figures["ours"].mebibytes / small.mebibytes, 1.2)
    for shape in ("text", "differing"):
        bench.make("csv", shape, ROWS)
        bench.race(f"CSV: 1,000,000 rows, {shape}", ours, rounds=2, exits=int(shape == "differing"))

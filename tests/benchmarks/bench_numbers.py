"""Numbers in text and in JSON, each off by 1e-9."""

from harness import target

LOAD_BOTH = "import json; both = [json.load(open(name)) for name in ('a.json', 'b.json')]"


def measure(bench):
    def ours(suffix):
        return {
            "ours": [bench.ours / "compare-files", f"a{suffix}", f"b{suffix}", "--rtol", "1e-6"]
        }

    numdiff = {"numdiff": ["numdiff", "-q", "-s", " \\n,:()", "-r", "1e-6", "a.txt", "b.txt"]}
    for shape in ("columns", "sentences"):
        bench.make("txt", shape, 500_000)
        figures = bench.race(f"Text: 3 million numbers in {shape}", ours(".txt") | numdiff)
        target("ours / numdiff", figures["ours"].seconds / figures["numdiff"].seconds, 0.1)
    bench.make("json", "records", 310_000)
    loading = {"json.load": [bench.ours / "python", "-c", LOAD_BOTH]}
    figures = bench.race("JSON: 50 MB of records", ours(".json") | loading)
    target("ours / json.load", figures["ours"].seconds / figures["json.load"].seconds, 1.5)
    target("our MiB", figures["ours"].mebibytes, 500)

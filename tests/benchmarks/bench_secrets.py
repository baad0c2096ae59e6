"""What masking costs: for each test, and for each byte of a file that is kept."""

from bench_runner import write_echoes
from harness import target

GIVEN = "--env=TOKEN=zq7Kx2-Vw9_pLm4Rt8Yb"


def measure(bench):
    ours = bench.ours / "symtest"
    write_echoes(bench.folder, 2000)
    plain = [ours, "run", "2000.json", GIVEN]
    figures = bench.race("2,000 cases", {"plain": plain, "masked": [*plain, "--secret=TOKEN"]})
    target("masked / plain", figures["masked"].seconds / figures["plain"].seconds, 1.5)

    runs = {}
    for lines in (100_000, 400_000):
        (test := bench.folder / f"{lines}.btest").mkdir()
        command = f"yes token $TOKEN | head -n {lines}"
        (test / "def.yaml").write_text(f"steps:\n  - s:\n      - shell: {command}\n")
        runs[f"{lines:,} lines"] = [ours, "run", test, GIVEN, "--secret=TOKEN"]
    few, many = bench.race("A transcript with the secret in every line", runs, rounds=1).values()
    target("4 times the lines / time", many.seconds / few.seconds, 4.5)

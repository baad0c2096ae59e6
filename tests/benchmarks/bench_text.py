"""A true diff of long, repetitive text."""

import random

from harness import target


def measure(bench):
    edits = dict.fromkeys(random.Random(1).sample(range(500_000), 100))
    with open(bench.folder / "a.txt", "w") as old, open(bench.folder / "b.txt", "w") as new:
        for number in range(500_000):
            old.write(line := f"iteration {number % 50}: residual below the limit\n")
            new.write(
                line if number not in edits else ["", "changed\n", f"extra\n{line}"][number % 3]
            )
    contestants = {
        "ours": [bench.ours / "compare-files", "a.txt", "b.txt"],
        "GNU diff": ["diff", "a.txt", "b.txt"],
    }
    figures = bench.race(
        "Text: 500,000 repetitive lines, 100 edits", contestants, rounds=5, exits=1
    )
    target("ours / GNU diff", figures["ours"].seconds / figures["GNU diff"].seconds, 2)

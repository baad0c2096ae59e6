"""How often `--max-slowdown 1.2` is wrong, for a program that does nothing but compute."""

import json
import os
import subprocess

from harness import busy_loops, target

TRIALS = 100
SECONDS = 0.2
SPIN = """
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    unsigned long long x = 1;
    for (long n = atol(argv[1]); n > 0; n--) { x ^= x << 13; x ^= x >> 7; x ^= x << 17; }
    printf("%llu\\n", x);
}
"""


def measure(bench):
    (bench.folder / "spin.c").write_text(SPIN)
    subprocess.run(["cc", "-O1", "spin.c", "-o", "spin"], cwd=bench.folder, check=True)
    sample = 50_000_000
    best = min(bench.once(["./spin", str(sample)]).seconds for _ in range(7))
    rounds = int(sample * SECONDS / best)
    case = {"name": "spin", "command": "./spin {rounds}", "expected": {"return_code": 0}}
    (bench.folder / "test_cases.json").write_text(json.dumps({"test_cases": [case]}))

    for loops in (0, os.cpu_count()):
        print(f"\n--max-slowdown 1.2, {TRIALS} trials each, beside {loops} busy loops")
        with busy_loops(loops):
            target("false alarms", alarms(bench, rounds, rounds), 1)
            target("50% slowdowns missed", TRIALS - alarms(bench, rounds, rounds * 3 // 2), 5)


def alarms(bench, old, new):
    command = [bench.ours / "symtest", "run", f"--repeat={TRIALS}", "--output-format=json"]
    command += [f"--var=rounds={new}", f"--against=rounds={old}", "--max-slowdown=1.2"]
    done = subprocess.run(command, cwd=bench.folder, capture_output=True, check=False)
    details = json.loads(done.stdout)["details"]
    kinds = [each["failure_kind"] for each in details]
    assert len(kinds) == TRIALS and set(kinds) <= {None, "slowdown"}, done.stderr
    seconds = sorted(each["duration"] for each in details)
    doubted = sum("can hide a slowdown" in str(each["warnings"]) for each in details)
    print(
        f"  {new / old:.1f} times the work: {seconds[0]:.2f} to {seconds[-1]:.2f} s a run,"
        f" {doubted} passed with a warning",
        flush=True,
    )
    return kinds.count("slowdown")

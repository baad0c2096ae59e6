"""Dask, shards, large suites and many plugins."""

import json
import random
import subprocess

from harness import target


def write_suite(path, count, command):
    # One case at a time, since a child's peak memory starts at this process's own.
    with open(path, "w") as file:
        for n in range(count):
            file.write(",\n" if n else '{"test_cases": [\n')
            case = {"name": f"t{n}", "command": command, "expected": {"return_code": 0}}
            file.write(json.dumps(case, indent=1))
        file.write("]}")


def measure(bench):
    symtest = bench.ours / "symtest"
    write_suite(bench.folder / "sleep.json", 400, "sleep 0.5")
    dask = [symtest, "run", "sleep.json", "--execution-mode=dask", "--workers=16"]
    figures = bench.race(
        "400 tests of 0.5 s on 16 slots, cluster start included", {"dask": dask}, rounds=1
    )
    ideal = 400 * 0.5 / 16
    target("time / ideal", figures["dask"].seconds / ideal, round(1 / 0.85, 3))

    chance = random.Random(1)
    times = {f"t{n}": chance.lognormvariate(0, 1.5) for n in range(400)}
    history = {name: {"avg_duration": seconds, "run_count": 1} for name, seconds in times.items()}
    (bench.folder / "history.json").write_text(json.dumps({"version": 1, "cases": history}))
    loads = []
    for shard in range(1, 9):
        listing = [symtest, "list", "sleep.json", "--history-dir=.", f"--shard={shard}/8"]
        lines = subprocess.check_output(listing, cwd=bench.folder, text=True).splitlines()
        loads.append(sum(times[line.split()[0]] for line in lines))
    print("\n8 shards of 400 tests with log-normal times")
    target("longest / lower bound", max(loads) / max(sum(loads) / 8, *times.values()), 1.05)

    for count in (10_000, 100_000):
        write_suite(bench.folder / f"{count}.json", count, "true")
    figures = bench.race(
        "Loading and listing", {str(n): [symtest, "list", f"{n}.json"] for n in (10_000, 100_000)}
    )
    target("100,000 / 10,000", figures["100000"].seconds / figures["10000"].seconds, 12)

    write_suite(bench.folder / "one.json", 1, "true")
    for n in range(50):
        kind = ("action", "comparator", "filter", "fixture")[n % 4]
        (package := bench.folder / f"site/unused{n}-1.0.dist-info").mkdir(parents=True)
        (package / "METADATA").write_text(f"Name: unused{n}\nVersion: 1.0\n")
        (package / "entry_points.txt").write_text(
            f"[symtest.{kind}s]\nunused{n} = unused{n}:Plugin\n"
        )
    (bench.folder / "empty").mkdir()
    runs = {
        name: ["env", f"PYTHONPATH={name}", symtest, "run", "one.json"]
        for name in ("empty", "site")
    }
    figures = bench.race("One case, without and with 50 unused plugins", runs, rounds=31)
    target("with / without", figures["site"].seconds / figures["empty"].seconds, 1.1)

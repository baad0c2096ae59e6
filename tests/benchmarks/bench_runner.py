"""The runner's own cost: start-up, many small cases, and huge output."""

import json

from harness import against_fastest, target

LIT_CONFIG = """
import lit.formats
config.name = "bench"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test"]
"""
# The least that a runner in Python could do: start each command, and read its output.
BARE_SPAWNING = """
import subprocess
from concurrent.futures import ThreadPoolExecutor

def echo(n):
    return subprocess.run(["/bin/echo", f"hello {n}"], capture_output=True, check=True)

with ThreadPoolExecutor(2) as pool:
    list(pool.map(echo, range(2000)))
"""
LIBRARIES = "import gc; gc.disable(); import argparse, dataclasses, pluggy, stevedore; gc.freeze()"


def case(name, command, args, needle):
    expected = {"return_code": 0, "output_contains": [needle]}
    return {"name": name, "execution": {"command": command, "args": args}, "expected": expected}


def write_echoes(folder, count):
    cases = [case(f"t{n}", "/bin/echo", [f"hello {n}"], f"hello {n}") for n in range(count)]
    (folder / f"{count}.json").write_text(json.dumps({"test_cases": cases}, indent=1))
    (lit := folder / f"lit{count}").mkdir()
    (lit / "lit.cfg").write_text(LIT_CONFIG)
    for n in range(count):
        (lit / f"t{n}.test").write_text(f"RUN: /bin/echo hello {n}\n")


def measure(bench):
    ours, original, lit = bench.ours / "symtest", bench.peers / "symtest", bench.peers / "lit"
    write_echoes(bench.folder, 1)
    (bench.folder / "one.t").write_text("  $ /bin/echo hello\n  hello\n")
    one = {
        "ours": [ours, "run", "1.json"],
        "prysk": [bench.peers / "prysk", "one.t"],
        "lit": [lit, "lit1"],
        "symtest-cli": [original, "run", "1.json"],
    }
    one["our libraries alone"] = [bench.ours / "python", "-c", LIBRARIES]
    figures = bench.race("One /bin/echo case", one, rounds=41)
    del figures["our libraries alone"]
    against_fastest(figures, 0.8)

    write_echoes(bench.folder, 2000)
    flags = ["run", "2000.json", "--parallel", "--workers", "2"]
    many = {
        "ours": [ours, *flags],
        "lit": [lit, "-j2", "lit2000"],
        "symtest-cli": [original, *flags],
        "bare spawning": [bench.ours / "python", "-c", BARE_SPAWNING],
    }
    figures = bench.race("2,000 cases, 2 workers", many, rounds=5)
    bare = figures.pop("bare spawning")
    against_fastest(figures, 0.7)
    target("ours / bare spawning", figures["ours"].seconds / bare.seconds, 1.5)

    script = "yes abcdefghi | head -c 1000000000; echo needle"
    loud = {"test_cases": [case("loud", "sh", ["-c", script], "needle")]}
    (bench.folder / "loud.json").write_text(json.dumps(loud))
    contestants = {
        "ours": [ours, "run", "loud.json"],
        "symtest-cli": [original, "run", "loud.json"],
    }
    figures = bench.race("1 GB of output, one output_contains", contestants, rounds=1)
    against_fastest(figures, 1)
    target("our MiB", figures["ours"].mebibytes, 80)

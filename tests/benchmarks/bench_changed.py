"""--changed and watch, on CalculiX's decks and on 500 queries of sqlite3."""

import json
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from harness import ROOT, target

QUERY = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) SELECT count(*) FROM n;"
INSTALLED = Path("/usr/share/doc/calculix-ccx-test/examples/test")


def write_queries(folder):
    cases = []
    for number in range(500):
        rows = 50_000 + number
        (folder / f"{number}.sql").write_text(QUERY.format(rows))
        (folder / f"{number}.want").write_text(f"{rows}\n")
        compared = {
            "compare_files": [{"actual": "@stdout", "baseline": f"{number}.want", "type": "text"}]
        }
        cases.append(
            {
                "name": f"q{number}",
                "command": "sqlite3",
                "args": [":memory:", f".read {number}.sql"],
                "expected": compared,
            }
        )
    (folder / "test_cases.json").write_text(json.dumps({"test_cases": cases}, indent=1))


def ran(command, folder):
    said = subprocess.run(
        [*command, "--output-format=json"], cwd=folder, capture_output=True
    ).stdout
    return [each["name"] for each in json.loads(said)["details"] if not each["unchanged"]]


def delays(ours, folder, file):
    """From each save to its test's line, less the time of the test itself."""
    with subprocess.Popen(
        [ours, "watch"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watch:
        for number in range(9):
            next(line for line in watch.stdout if line.startswith("watching"))
            time.sleep(2)  # Nobody saves faster.
            saved = time.perf_counter()
            file.write_text(f"{file.read_text()}{number * ' '}\n")
            line = next(line for line in watch.stdout if line.startswith("PASS"))
            yield time.perf_counter() - saved - float(line.split()[2])
        watch.terminate()


def fetch_decks(ours, folder):
    """Every tenth deck, less those that fail: they need other files or a looser tolerance."""
    names = sorted(path.name.partition(".")[0] for path in INSTALLED.glob("*.dat.ref*"))
    names = [name for name in names if any(INSTALLED.glob(f"{name}.inp*"))]
    subprocess.run([folder / "fetch-decks", *names[::10], "beamf"], check=True)
    said = subprocess.run([ours, "run", "--output-format=json"], cwd=folder, capture_output=True)
    for each in json.loads(said.stdout)["details"]:
        if each["status"] != "passed":
            (folder / "decks" / f"{each['name'][5:-1]}.inp").unlink()
    print(f"\n{len([*folder.glob('decks/*.inp')])} decks")


def measure(bench):
    ours = bench.ours / "symtest"
    (queries := bench.folder / "queries").mkdir()
    write_queries(queries)
    time.sleep(2)  # Until then, a new file is read again at each run.
    full = [ours, "run", "-w", "queries"]
    bench.once([*full, "--changed"])
    figures = bench.race(
        "500 queries, none changed", {"--changed": [*full, "--changed"], "all": full}
    )
    target("--changed / all", figures["--changed"].seconds / figures["all"].seconds, 0.1)
    print("\nwatch, from a save to the first result, beyond the test itself")
    target(
        "seconds, with 500 tests",
        statistics.median(delays(ours, queries, queries / "499.sql")),
        0.5,
    )

    decks = shutil.copytree(ROOT / "examples/calculix", bench.folder / "calculix")
    fetch_decks(ours, decks)
    full = [ours, "run", "-w", "calculix"]
    afresh = ["sh", "-c", 'rm -f calculix/.symtest/changed.json; exec "$@"', "sh", *full]
    pairs = [
        [bench.once(each).seconds for each in ([*afresh, "--changed"], afresh)] for _ in range(5)
    ]
    traced, untraced = map(statistics.median, zip(*pairs, strict=True))
    target(f"traced ({traced:.1f} s) / untraced ({untraced:.1f} s)", traced / untraced, 1.2)
    ran([ours, "run", "--changed"], decks)
    with open(decks / "decks/beamf.inp", "a") as deck:
        deck.write("** A comment.\n")
    print(f"  after an edit of beamf.inp, these ran: {ran([ours, 'run', '--changed'], decks)}")

"""--changed and watch, on CalculiX's decks and on 500 queries of sqlite3."""

import json
import shutil
import statistics
import subprocess
import time

from harness import ROOT, target

QUERY = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) SELECT count(*) FROM n;"
DECKS = "achtel2 beam8p beamf beamnlt ring1 plate cubespring spring1 beam20p beamb beamp beamt shell1 segment"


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
    subprocess.run([decks / "fetch-decks", *DECKS.split()], check=True)
    full = [ours, "run", "-w", "calculix"]
    afresh = ["sh", "-c", 'rm -f calculix/.symtest/changed.json; exec "$@"', "sh", *full]
    figures = bench.race(
        "CalculiX's decks", {"traced": [*afresh, "--changed"], "untraced": afresh}, rounds=5
    )
    target("traced / untraced", figures["traced"].seconds / figures["untraced"].seconds, 1.2)
    ran([ours, "run", "--changed"], decks)
    with open(decks / "decks/beamf.inp", "a") as deck:
        deck.write("** A comment.\n")
    print(f"  after an edit of beamf.inp, these ran: {ran([ours, 'run', '--changed'], decks)}")

"""Whether dialogues keep their verdicts on a busy machine, and how reading grows with output."""

import json
import os
import shutil
import subprocess

from harness import ROOT, busy_loops, target

RUNS = 200
ECHO = "term db start sqlite3\nterm db type -- needle\nterm db type .quit\nterm db expect needle\n"
FLOOD = 'job j start sh -c "seq {}; echo done"\njob j within 5m expect ^done$\n'


def count(bench, script, status):
    """Of copies of the script that end with that status."""
    (folder := bench.folder / script.stem).mkdir()
    for number in range(RUNS):
        shutil.copy(script, folder / f"{number}.txtar")
    command = [bench.ours / "symtest", "run", folder, "-j8", "--output-format=json"]
    done = subprocess.run(command, cwd=bench.folder, capture_output=True, check=False)
    return sum(detail["status"] == status for detail in json.loads(done.stdout)["details"])


def measure(bench):
    examples = ROOT / "examples/dialogues"
    shutil.copy(examples / "symtest.yaml", bench.folder)
    (echo := bench.folder / "echo.txtar").write_text(ECHO)
    wanted = dict.fromkeys(sorted(examples.glob("*.txtar")), "passed") | {echo: "failed"}
    print("\nDialogues, 8 at once, beside two busy loops for each core")
    with busy_loops(2 * os.cpu_count()):
        for script, status in wanted.items():
            right = count(bench, script, status)
            verdict = "met" if right == RUNS else "MISSED"
            print(f"  {script.stem}: {right} of {RUNS} {status} {verdict}", flush=True)

    sizes = {"2 million lines": 2_000_000, "8 million lines": 8_000_000}
    for lines in sizes.values():
        (bench.folder / f"{lines}.txtar").write_text(FLOOD.format(lines))
    commands = {name: [bench.ours / "symtest", "run", f"{n}.txtar"] for name, n in sizes.items()}
    small, large = bench.race("An expect behind much output", commands).values()
    target("time for 4 times the lines", large.seconds / small.seconds, 5)
    target("memory for 4 times the lines", large.mebibytes / small.mebibytes, 1.5)

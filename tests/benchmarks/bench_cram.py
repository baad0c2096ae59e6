"""The cram suite of the silver searcher, on symtest and on cram. AG_SOURCE names its sources."""

import os
import shutil
from pathlib import Path

from harness import target


def measure(bench):
    if not (source := os.environ.get("AG_SOURCE")) or not (ag := shutil.which("ag")):
        print("\nleft out: the cram suite needs ag, and AG_SOURCE set to the folder of its sources")
        return
    (tests := bench.folder / "tests").mkdir()
    for file in filter(Path.is_file, Path(source, "tests").iterdir()):
        shutil.copyfile(file, tests / file.name)
    (bench.folder / "ag").symlink_to(ag)
    ours, cram = [bench.ours / "symtest", "run", "tests"], bench.peers / "cram"
    in_halves = f"ls tests/*.t | xargs -n {len([*tests.glob('*.t')]) // 2 + 1} -P 2 {cram}"
    figures = bench.race(
        "The silver searcher's tests",
        {
            "ours, one worker": ours,
            "ours, two workers": [*ours, "-j2"],
            "cram": [cram, "tests"],
            "two crams, half each": ["sh", "-c", in_halves],
        },
        rounds=21,
    )
    for name, most in (("ours, one worker", 1.2), ("ours, two workers", 0.7)):
        target(f"{name} / cram", figures[name].seconds / figures["cram"].seconds, most)

    (bench.folder / "one.txtar").write_text("exec true\n")
    plain = [bench.ours / "symtest", "run", "one.txtar"]
    names = ("cram", ".t", "markdown", "testscript")
    off = [f"--disable-plugin=lazy_loader:{name}" for name in names]
    figures = bench.race("One script", {"ours": plain, "without them": [*plain, *off]}, rounds=41)
    ratio = figures["ours"].seconds / figures["without them"].seconds
    target("with the three formats / without", ratio, 1.02)

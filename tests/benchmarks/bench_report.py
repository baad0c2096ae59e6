"""What an HTML report costs: to open at 5,000 tests, and to plot a 1 GB field."""

import importlib.util
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT, target

FIELDS = """
import numpy as np
old = np.random.default_rng(1).normal(size={shape})
np.save("old.npy", old)
old *= 1.001
np.save("new.npy", old)
"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => done(performance.now())))"


def measure(bench):
    opening(bench)
    for name, shape in (("a curve", 2**27), ("a map", (2**13, 2**14))):
        plotting(bench, name, shape)


def opening(bench):
    cases = [
        {
            "name": f"case {n}",
            "command": f"seq {n % 40}",
            "expected": {"output_contains": [f"absent {n % 100}"]}
            if n % 10 == 0
            else {"return_code": 0},
        }
        for n in range(5000)
    ]
    (bench.folder / "many.json").write_text(json.dumps({"test_cases": cases}))
    run = [bench.ours / "symtest", "run", "many.json", "-j2"]
    figures = bench.race(
        "5,000 tests, 500 failing",
        {"plain": run, "with a page": [*run, "--html-report=many.html"]},
        exits=1,
    )
    print(f"  with a page / plain: {figures['with a page'].seconds / figures['plain'].seconds:.3g}")
    browsers = _browsers()
    for kind in (browsers.chromium, browsers.firefox):
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
            browsers.started(kind, Path(profile), is_dark=False) as browser,
        ):
            times = []
            for _ in range(5):
                browser.open(bench.folder / "many.html")
                times.append(browser.ask(PAINTED) / 1000)
        target(f"seconds to open in {kind.__name__}", statistics.median(times), 1)


def _browsers():
    path = ROOT / "plugins/reporters/report-html/tests/conftest.py"
    spec = importlib.util.spec_from_file_location("browsers", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def plotting(bench, name, shape):
    subprocess.run(
        [bench.ours / "python", "-c", FIELDS.format(shape=shape)], cwd=bench.folder, check=True
    )
    (bench.folder / "t.txtar").write_text("compare ${root}/new.npy ${root}/old.npy rtol=1e-6\n")
    run = [bench.ours / "symtest", "run", "t.txtar"]
    title = f"1 GB of noise in which every value differs, as {name}"
    figures = bench.race(
        title, {"plain": run, "with a page": [*run, "--html-report=r.html"]}, exits=1
    )
    print(f"  with a page / plain: {figures['with a page'].seconds / figures['plain'].seconds:.3g}")
    target("MB of the whole page", (bench.folder / "r.html").stat().st_size / 1e6, 1)

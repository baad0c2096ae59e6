"""Measure symtest against its peers. Each bench_NAME.py beside this file is one group."""

import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

from harness import Bench

GROUPS = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(GROUPS)}; default: all")
parser.add_argument("--home", type=Path, help="keep the environments here between runs")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    home = (options.home or Path(scratch)).resolve()
    home.mkdir(exist_ok=True)
    bench = Bench(home)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for group in options.groups or GROUPS:
        with tempfile.TemporaryDirectory() as folder:
            bench.folder = Path(folder)
            importlib.import_module(f"bench_{group}").measure(bench)

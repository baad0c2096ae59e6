"""Timing whole processes, taking turns so that a busy moment hits every contestant alike."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
PEERS = ["cram==0.7", "symtest-cli==1.5.4", "lit", "prysk", "bfan==1.0.14", "fieldcompare"]


@dataclass(frozen=True)
class Figure:
    seconds: float
    mebibytes: float


class Bench:
    """Ours, installed from a wheel, and the peers, each in an environment of its own."""

    def __init__(self, home):
        self.home = home
        self.folder = home
        self.ours = self.environment("ours", "--reinstall-package=symtest", f"{ROOT}[all]")
        self.peers = self.environment("peers", *PEERS)

    def environment(self, name, *requirements):
        folder = self.home / name
        uv = [sys.executable, "-m", "uv", "-q"]
        subprocess.run(
            [*uv, "venv", "--allow-existing", "--python", sys.executable, folder], check=True
        )
        install = ["pip", "install", "--compile-bytecode", "--python", folder / "bin/python"]
        subprocess.run([*uv, *install, *requirements], check=True)
        return folder / "bin"

    def make(self, *words):
        script = Path(__file__).with_name("make_data.py")
        subprocess.run([sys.executable, script, *map(str, words)], cwd=self.folder, check=True)

    def once(self, command, exits=0):
        """Peak memory is that of the largest process."""
        start = time.perf_counter()
        with open(self.home / "log", "w") as log:
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != exits:
            sys.exit(
                f"{command} exited {process.returncode}:\n{(self.home / 'log').read_text()[-2000:]}"
            )
        return Figure(seconds, usage.ru_maxrss / 1024)

    def race(self, title, contestants, rounds=3, exits=0):
        """Print and return each contestant's median. One that takes over 10 s runs only once."""
        runs = {name: [self.once(command, exits)] for name, command in contestants.items()}
        slow = {name for name in runs if runs[name][0].seconds > 10}
        for _ in range(rounds):
            for name in (name for name in contestants if name not in slow):
                runs[name].append(self.once(contestants[name], exits))
        print(f"\n{title}")
        figures = {}
        for name, each in runs.items():
            warm = each[1:] or each
            seconds = statistics.median(run.seconds for run in warm)
            figures[name] = Figure(seconds, max(run.mebibytes for run in warm))
            print(f"  {name:<26}{seconds:8.3f} s {figures[name].mebibytes:7.0f} MiB", flush=True)
        return figures


@contextmanager
def busy_loops(count):
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for each in loops:
            each.kill()
            each.wait()


def target(label, value, most):
    print(
        f"  {label}: {value:.3g} (target: at most {most:g}) {'met' if value <= most else 'MISSED'}"
    )


def against_fastest(figures, most):
    peers = {name: figure for name, figure in figures.items() if not name.startswith("ours")}
    fastest = min(peers, key=lambda name: peers[name].seconds)
    target(f"ours / {fastest}", figures["ours"].seconds / peers[fastest].seconds, most)

"""The three routers of examples/ospf, under TCG: a clean lab against booting it, and a soak."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
from bench_vm import cold_boot, in_turns, median
from harness import ROOT, target

from symtest_qemu._settings import Settings

ROUTERS = ("r1", "r2", "r3")
READY = "fixtures west east direct\n" + "".join(f"vm {name} exec true\n" for name in ROUTERS)
SENT = 'IP(dst="198.51.100.9", id={0})/UDP(sport=4000, dport=7)'
# It must start with no frame and no route of the test before, and it leaves both behind.
CYCLE = f"""fixtures west east direct
packet none r1:1 for 1ms
packet none r2:2 for 1ms
packet none r3:0 for 1ms
vm r1 exec ip route add 198.51.100.0/24 via 10.0.12.2
vm r2 exec ip route add 198.51.100.0/24 via 10.0.23.3
packet send r1:0 {SENT}
packet expect r3:0 IP(id={{0}}, ttl=61) within 10s
packet none r3:0 for 1ms
link east set delay=20ms
packet send r1:0 {SENT}
link direct down
"""


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def emulators_under(folder):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            line = " ".join(process.cmdline())
            if process.name().startswith("qemu-system") and str(folder) in line:
                found.append(process)
    return found


def measure(bench):
    symtest = bench.ours / "symtest"
    os.environ["XDG_CACHE_HOME"] = str(bench.folder / ".cache")
    shutil.copy(ROOT / "examples/ospf/symtest.yaml", spec := bench.folder / "symtest.yaml")
    spec.write_text(spec.read_text().replace("type: qemu", "type: qemu\n    accel: tcg"))
    bench.once([symtest, "vm", "build-guest", "guest", "--package=bird2"])
    settings = Settings(guest="guest", accel="tcg", ports=3).resolved(bench.folder)

    (bench.folder / "ready.txtar").write_text(READY)
    bench.once([symtest, "run", "ready.txtar"])

    def boot_lab():
        with ThreadPoolExecutor(len(ROUTERS)) as threads:
            list(threads.map(cold_boot, [settings] * len(ROUTERS)))

    def clean_lab():
        """The test's own time: loading, linking, the commands, the last check and the end."""
        command = [symtest, "run", "ready.txtar", "--output-format=json"]
        done = subprocess.run(command, cwd=bench.folder, capture_output=True, check=True)
        return json.loads(done.stdout)["details"][0]["duration"]

    print("\nA lab of three guests")
    cold, clean = in_turns(
        {
            "booting all three at once": lambda: seconds_of(boot_lab),
            "a clean lab and a command in each, no spare": clean_lab,
        },
        rounds=7,
    )
    target("clean lab / booting it", clean / cold, 0.2)

    (bench.folder / "ready.txtar").unlink()
    cycles = int(os.environ.get("SYMTEST_VM_CYCLES", 200))
    for number in range(cycles):
        (bench.folder / f"{number}.txtar").write_text(CYCLE.format(number))
    run = [symtest, "run", "-j2"]
    median(f"{cycles} cycles that all pass, -j2", lambda: bench.once(run).seconds, 1)
    target("QEMU processes left over", len(emulators_under(bench.folder)), 0)

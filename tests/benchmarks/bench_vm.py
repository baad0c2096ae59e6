"""Clean machines against cold boots, under TCG. SYMTEST_VM_CYCLES=1000 makes it a soak test."""

import os
import shutil
import statistics
import time

from harness import ROOT, target

from symtest import Session
from symtest_documents import plain, read_document
from symtest_packets import build
from symtest_qemu._emulator import Emulator
from symtest_qemu._settings import Settings
from symtest_qemu.harness import Harness

ROUTED = 'IP(src="192.0.2.1", dst="198.51.100.2", id={})/UDP(dport=7)'
TEST = f"""fixtures router
packet none router:1 for 1ms
vm router exec mkdir /mine
return code == 0
packet send router:0 {ROUTED}
packet expect router:1 IP(ttl=63)
packet send router:0 {ROUTED}
"""


def median(title, work, rounds, unit=1):
    seconds = statistics.median(work() for _ in range(rounds))
    print(f"  {title:<44}{seconds * unit:8.3f} {'s' if unit == 1 else 'ms'}", flush=True)
    return seconds


def in_turns(works, rounds=11):
    """The median of each. They take turns, so that a busy spell of the host slows all alike."""
    times = zip(*([work() for work in works.values()] for _ in range(rounds)), strict=True)
    return [
        median(title, iter(each).__next__, rounds) for title, each in zip(works, times, strict=True)
    ]


def cold_boot(settings):
    with Session() as session:
        start = time.perf_counter()
        emulator = Emulator("cold", settings, session, 0)
        emulator.boot(())
        emulator.run("true")
        seconds = time.perf_counter() - start
        emulator.close()
    return seconds


def first_command(options):
    with Harness(**options, pool=1) as harness:
        start = time.perf_counter()
        with harness.acquire() as vm:
            vm.execute("true")
            return time.perf_counter() - start


def round_trip(send, receive):
    start = time.perf_counter()
    send()
    assert receive()
    return time.perf_counter() - start


def measure(bench):
    symtest = bench.ours / "symtest"
    os.environ["XDG_CACHE_HOME"] = str(bench.folder / ".cache")
    shutil.copy(ROOT / "examples/router/symtest.yaml", spec := bench.folder / "symtest.yaml")
    spec.write_text(spec.read_text() + "    accel: tcg\n")
    bench.once([symtest, "vm", "build-guest", "guest"])
    options = plain(read_document(spec))["fixtures"]["router"] | {
        "guest": str(bench.folder / "guest")
    }
    del options["type"]

    print("\nVirtual machines")
    settings = Settings(**options).resolved(bench.folder)
    cold, clean = in_turns(
        {
            "cold boot to a first command": lambda: cold_boot(settings),
            "clean machine to a first command, no spare": lambda: first_command(options),
        }
    )
    target("clean / cold", clean / cold, 0.1)

    cycles = int(os.environ.get("SYMTEST_VM_CYCLES", 100))
    for number in range(cycles):
        (bench.folder / f"{number}.txtar").write_text(TEST.format(number, number))
    bench.once([symtest, "run", "0.txtar"])
    for flag in ("-j1", "-j2"):
        suite = median(
            f"{cycles} tests, {flag}",
            lambda flag=flag: bench.once([symtest, "run", flag]).seconds,
            1,
        )
        target("100 tests / cold", suite / cycles * 100 / cold, 8)

    (frame,) = build(ROUTED.format(1), "52:54:00:00:00:00")
    with Harness(**options, pool=1) as harness, harness.acquire() as vm:
        ours = median(
            "packet round trip",
            lambda: round_trip(
                lambda: vm.port(0).send(frame), lambda: vm.port(1).receive(2, count=1)
            ),
            1000,
            1000,
        )
        bare = [port._link.connection.dup() for port in vm.ports]
        for port in vm.ports:
            port.close()
        for connection in bare:
            connection.setblocking(True)
        framed = len(frame).to_bytes(4) + frame
        floor = median(
            "the same on bare sockets",
            lambda: round_trip(lambda: bare[0].send(framed), lambda: bare[1].recv(999)),
            1000,
            1000,
        )
    target("round trip / bare", ours / floor, 2)

"""examples/router on real QEMU, where machines meet packets, formats, audit and pytest."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples/router"

# These tests share the fixtures of the qemu package's tests, and so their one guest.
QEMU_FIXTURES = runpy.run_path(str(ROOT / "plugins/fixtures/qemu/tests/conftest.py"))
built = QEMU_FIXTURES["built"]
guest = QEMU_FIXTURES["guest"]
vm_project = QEMU_FIXTURES["vm_project"]


@pytest.fixture
def router(vm_project):
    shutil.copytree(
        EXAMPLE, vm_project.folder, ignore=shutil.ignore_patterns("guest"), dirs_exist_ok=True
    )
    return vm_project


@pytest.mark.parametrize("mode", ["thread", "process"])
def test_the_router_example_passes(router, mode):
    assert "4 passed" in router.symtest("run", "-j3", f"--execution-mode={mode}").stdout


def test_the_router_example_has_no_hollow_check(router):
    assert "no finding" in router.symtest("audit", "-j2").stdout


def test_a_python_test_gets_a_booted_machine(router):
    router.write(
        "test_it.py",
        """
        from symtest_packets import expect, send
        def test_it(symtest_fixture):
            router = symtest_fixture("router")
            assert router.execute("uname").stdout == b"Linux\\n"
            send(router.port(0), 'IP(dst="198.51.100.2")/UDP()')
            expect(router.port(1), "IP(ttl=63)")
        """,
    )
    command = [sys.executable, "-m", "pytest", "-p", "symtest_pytest", "test_it.py"]
    subprocess.run(command, cwd=router.folder, env=router.environment, check=True)


def test_a_packet_mismatch_is_shown_by_field_with_the_capture(router):
    text = (router / "forward.txtar").read_text()
    router.write(
        "forward.txtar",
        text.replace('ttl=63)/UDP(dport=7)/"ping"', "ttl=64)/UDP(dport=8) within 1s"),
    )
    said = router.symtest("run", "forward.txtar", exits=1).stdout
    for part in (
        "forward.txtar:5",
        "IP.ttl: expected 64, got 63",
        "UDP.dport: expected 8, got 7",
        "router-1.pcap",
    ):
        assert part in said


def test_cases_and_btests_use_the_same_actions(router):
    send = 'IP(src="192.0.2.1", dst="198.51.100.2")/UDP()'
    router.write(
        "test_cases.yaml",
        f"""
        test_cases:
          - name: case
            fixtures: [router]
            steps:
              - {{action: vm, args: [router, exec, uname], expected: {{output_contains: [Linux]}}}}
              - {{action: packet, args: [send, "router:0", '{send}']}}
              - {{action: packet, args: [expect, "router:1", IP(ttl=63)]}}
        """,
    )
    router.write(
        "b.btest/def.yaml",
        f"""
        fixtures: [router]
        steps:
          - route:
              - vm: router exec uname
              - packet: send router:0 {send}
              - packet: expect router:1 IP(ttl=63)
        """,
    )
    assert "2 passed" in router.symtest("run", "test_cases.yaml", "b.btest").stdout


def test_a_drop_test_cannot_pass_on_silence_that_means_nothing(router):
    to = 'packet send router:0 IP(dst="198.51.100.2")'
    answer = f'{to}/UDP(sport=53)/DNS(qr=1, an=[DNSRR(rrname="a.lan", ttl=60, rdata="10.0.0.5")])'
    scripts = {
        "halted": [
            'vm router exec sh -c "(sleep 0.2; halt -f) >/dev/null 2>&1 &"',
            "vm router console expect System halted",
            f"{to}/UDP()",
            "packet none router:1 for 100ms",
            "vm router restore booted",
        ],
        "nested": [answer, 'packet none router:1 DNS(an=[DNSRR(rdata="10.0.0.5")]) for 30s'],
        "payload": [
            f'{to}/UDP(sport=53, dport=53)/"this is my top secret text"',
            'packet none router:1 "this is my top secret text" for 30s',
        ],
        "waiting": [
            'packet send router:0 IP(dst="198.51.100.9")/UDP(sport=4000, dport=7)',
            "packet expect router:1 ARP() within 30s",
            'packet none router:1 IP(dst="198.51.100.9") for 100ms',
        ],
        "other": [answer, 'packet none router:1 DNS(an=[DNSRR(rdata="10.0.0.6")]) for 1s'],
    }
    for name, lines in scripts.items():
        router.write(f"drops/{name}.txtar", "\n".join(["fixtures router", *lines, ""]))
    verdicts = router.verdicts("drops", "-j2", exits=1)
    said = {Path(name).stem: verdict["message"] for name, verdict in verdicts.items()}
    assert "router no longer answers" in said["halted"]
    assert "unwanted frame" in said["nested"] and "unwanted frame" in said["payload"]
    assert "asked for the neighbour 198.51.100.9" in said["waiting"]
    assert list(router.folder.glob(".symtest/captures/*waiting*/router-1.pcap"))
    assert [name for name, each in verdicts.items() if each["status"] == "passed"] == [
        "other.txtar"
    ]

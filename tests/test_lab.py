"""Linked guests on real QEMU, and the examples with real daemons."""

import runpy
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent

# These tests share the fixtures of the qemu package's tests, and so their guests.
QEMU_FIXTURES = runpy.run_path(str(ROOT / "plugins/fixtures/qemu/tests/conftest.py"))
built = QEMU_FIXTURES["built"]
guest = QEMU_FIXTURES["guest"]
modules = QEMU_FIXTURES["modules"]
lab_guest = QEMU_FIXTURES["lab_guest"]
vm_project = QEMU_FIXTURES["vm_project"]


def copy_example(name, project, guest):
    ignore = shutil.ignore_patterns("guest", ".symtest")
    shutil.copytree(ROOT / "examples" / name, project.folder, ignore=ignore, dirs_exist_ok=True)
    (project / "guest").unlink()
    (project / "guest").symlink_to(guest)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_ospf_routes_round_a_pulled_link_unless_it_is_misconfigured(vm_project, lab_guest):
    copy_example("ospf", vm_project, lab_guest)
    assert "1 passed" in vm_project.symtest("run").stdout
    edit(vm_project / "bird.conf", "export all;", "export none;")
    said = vm_project.symtest("run", "--var=patience=12s", exits=1).stdout
    assert "failover.txtar:12: timed out after 12 s" in said


def test_dnsmasq_gives_a_lease_unless_it_is_misconfigured(vm_project, lab_guest):
    copy_example("dhcp", vm_project, lab_guest)
    assert "2 passed" in vm_project.symtest("run", "-j2").stdout
    edit(vm_project / "dnsmasq.conf", ",10m", ",20m")
    assert "2 failed" in vm_project.symtest("run", "-j2", exits=1).stdout


def test_two_guests_see_their_link_go_down_and_a_neighbour_answers(vm_project):
    vm_project.write(
        "symtest.yaml",
        """
        defaults: {strict: true}
        fixtures:
          a: {type: qemu, guest: guest, ports: 1, prepare: [ip address add 10.0.0.1/24 dev eth0]}
          b:
            type: qemu
            guest: guest
            ports: 2
            neighbors: {1: [198.51.100.9]}
            prepare:
              - echo 1 >/proc/sys/net/ipv4/ip_forward
              - ip address add 10.0.0.2/24 dev eth0; ip address add 198.51.100.1/24 dev eth1
          wire: {type: link, ends: ["a:0", "b:0"]}
        """,
    )
    vm_project.write(
        "cable.txtar",
        """
        fixtures wire
        vm a exec ping -c 1 -W 20 10.0.0.2
        packet expect b:0 ICMP(type="echo-reply")
        vm b save plugged
        link wire down
        vm a exec ping -c 1 -W 1 10.0.0.2
        return code != 0
        vm b restore plugged
        vm b exec grep 0 /sys/class/net/eth0/carrier
        vm a exec grep 0 /sys/class/net/eth0/carrier
        link wire up
        vm b exec grep 1 /sys/class/net/eth0/carrier
        vm a exec sh -c "until ping -c 1 -W 1 10.0.0.2; do :; done"
        link wire set loss=100%
        vm a exec ping -c 1 -W 1 10.0.0.2
        return code != 0
        """,
    )
    vm_project.write(
        "through.txtar",
        """
        fixtures b
        packet send b:0 IP(src="10.0.0.1", dst="198.51.100.9")/UDP(sport=4000, dport=7)
        packet none b:1 UDP(sport=(1, 1023)) for 200ms
        packet expect b:1 IP(dst="198.51.100.0/24")/UDP(sport=(1024, 65535)) within 30s
        packet none b:1 for 1ms

        vm b exec sh -c "nc -l -p 80 -e echo hello & until netstat -ltn | grep -q :80; do :; done"
        packet send b:1 IP(src="198.51.100.9", dst="198.51.100.1")/TCP(flags="S", seq=100)
        packet expect b:1 TCP(flags="SA", ack=101, options=[("MSS", 1460)]) within 30s
        packet field next TCP.seq+1
        packet send b:1 IP(src="198.51.100.9", dst="198.51.100.1")/TCP(flags="A", seq=101, ack=$next)
        packet expect b:1 TCP(seq=$next)/"hello\\n" within 30s
        """,
    )
    assert "2 passed" in vm_project.symtest("run").stdout

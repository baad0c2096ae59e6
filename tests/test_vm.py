"""Against real QEMU. Tests that share settings also share a template."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from symtest import Failed, SymtestError
from symtest.testing import need_program
from symtest_qemu.harness import Harness

EXAMPLE = Path(__file__).parent.parent / "examples/router"


def declare(project, more="", source="guest: guest"):
    project.write("symtest.yaml", f"fixtures:\n  box: {{type: qemu, {source}, {more}}}\n")


def script(project, name, *lines):
    project.write(f"{name}.txtar", "\n".join(["fixtures box", *lines, ""]))


def emulators(pid):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        try:
            found += [child] * (
                child.name().startswith("qemu-system") and child.status() != "zombie"
            )
        except psutil.NoSuchProcess:
            continue
    return found


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def launch(project, *args, **more):
    command = [sys.executable, "-m", "symtest", "run", *args]
    return subprocess.Popen(command, cwd=project.folder, env=project.environment, text=True, **more)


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


@pytest.mark.parametrize("channel", ["virtio", "console"])
def test_commands_are_exact_and_can_be_stopped(vm_project, guest, channel):
    with Harness(guest=guest, channel=channel) as harness, harness.acquire() as vm:
        words = [
            "a b",
            "'",
            '"',
            "$HOME",
            "`id`",
            "; exit 3",
            "",
            "\nsymtest:stop\n",
            "é\t\\",
            "\x03\x04",
            "x" * 5000,
        ]
        assert vm.execute("printf", "%s|", *words).stdout.decode() == "|".join([*words, ""])
        every_byte = "".join(f"\\{byte:03o}" for byte in range(256))
        assert vm.shell(f"printf '{every_byte}'; printf no >&2; exit 7") == (
            7,
            bytes(range(256)),
            b"no",
        )
        assert vm.execute("a=b").exit_code == 127
        assert vm.shell("echo 'open").exit_code == 2
        assert vm.shell("cat # reads nothing") == (0, b"", b"")
        assert vm.shell("kill -INT $$") == (130, b"", b"")
        assert vm.shell("(sleep 0.2; echo late) & echo now").stdout == b"now\n"
        assert vm.shell("trap '' INT TERM; echo so far; sleep 777; :", timeout=2) == (
            None,
            b"so far\n",
            b"",
        )
        assert b"sleep 777" not in vm.execute("ps").stdout
        assert vm.execute("seq", "20000").stdout.split() == [b"%d" % n for n in range(1, 20001)]
        assert abs(int(vm.execute("date", "+%s").stdout) - time.time()) < 10
        assert vm.execute("ls", "/sys/class/net").stdout == b"lo\n"
        with pytest.raises(SymtestError, match="at most 60,000 bytes"):
            vm.shell("x" * 70_000)


def test_the_pool_is_bounded_clean_and_replaces_dead_machines(vm_project, guest):
    def use(_):
        with harness.acquire() as vm:
            assert vm.execute("mkdir", "/mine").exit_code == 0
            return len(emulators(os.getpid()))

    with Harness(guest=guest, pool=2) as harness:
        with ThreadPoolExecutor(4) as threads:
            assert max(threads.map(use, range(8))) == 2
        eventually(lambda: len(emulators(os.getpid())) == 2)
        for spare in emulators(os.getpid()):
            spare.kill()
        use(0), use(0)
    assert not emulators(os.getpid())


def test_shares_survive_snapshots(vm_project):
    vm_project.write("a, b/in", "hello\n")
    declare(vm_project, 'shares: {data: "a, b"}, prepare: ["cp /mnt/data/in /copy"], scope: run')
    script(
        vm_project, "a",
        "vm box save one", "vm box exec rm /copy", "vm box restore one", "vm box save two",
        "vm box exec cp /copy /mnt/data/out", "return code == 0", "vm box exec rm /copy",
    )  # fmt: skip
    script(
        vm_project,
        "b",
        'vm box exec sh -c "cd /mnt/data; sleep 99 & test -f /copy"',
        "return code == 0",
        "vm box save busy",
    )
    script(vm_project, "c", "vm box save first", "vm box restore frist")
    verdicts = vm_project.verdicts(exits=1)
    assert verdicts["a.txtar"]["status"] == "passed"
    assert (vm_project / "a, b/out").read_text() == "hello\n"
    assert "while a process uses /mnt/data" in verdicts["b.txtar"]["message"]
    assert "did you mean 'first'" in verdicts["c.txtar"]["message"]


def test_writes_to_a_disk_are_rolled_back(vm_project):
    image = vm_project / "disk.qcow2"
    subprocess.run(["qemu-img", "create", "-q", "-f", "qcow2", image, "8M"], check=True)
    before = image.read_bytes()
    declare(vm_project, 'image: disk.qcow2, prepare: ["echo prepared | dd of=/dev/vda conv=fsync"]')
    write = 'vm box exec sh -c "echo {} | dd of=/dev/vda conv=fsync"'.format
    read = 'vm box exec sh -c "echo 3 >/proc/sys/vm/drop_caches; head -n1 /dev/vda"'
    for name in "ab":
        script(
            vm_project, name, read, "output equals prepared", write("first"), "vm box save one",
            write("second"), read, "output equals second", "vm box restore one", read, "output equals first",
        )  # fmt: skip
    assert "2 passed" in vm_project.symtest("run").stdout
    assert image.read_bytes() == before


def test_a_template_is_built_once_until_its_input_changes(vm_project):
    vm_project.environment["XDG_CACHE_HOME"] = str(vm_project / ".cache")
    product = vm_project.write("build/product", "one")
    declare(
        vm_project,
        'accel: tcg, shares: {build: build}, fingerprint: [build/product], prepare: ["cp /mnt/build/product /; echo >>/mnt/build/builds"]',
    )
    script(vm_project, "t", "vm box exec cat /product", "output equals one")
    runs = [launch(vm_project) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    stat = product.stat()
    product.write_text("one")
    (vm_project / "guest").rename(vm_project / "moved")
    spec = vm_project / "symtest.yaml"
    spec.write_text(spec.read_text().replace("guest: guest", "guest: moved"))
    vm_project.symtest("run")
    assert (vm_project / "build/builds").read_text() == "\n"
    product.write_text("two")
    os.utime(product, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert "two" in vm_project.symtest("run", exits=1).stdout
    assert (vm_project / "build/builds").read_text() == "\n\n"
    vm_project.symtest("vm", "clean")
    assert not list((vm_project / ".cache").rglob("state"))


def test_a_panic_or_a_timeout_fails_and_shows_why(vm_project):
    declare(vm_project, "ports: 1")
    crash = "echo c >/proc/sysrq-trigger"
    script(vm_project, "during", f'vm box exec sh -c "{crash}"')
    script(
        vm_project,
        "silent",
        f'vm box exec sh -c "(sleep 1; {crash}) &"',
        "packet none box:0 for 60s",
    )
    script(vm_project, "unseen", f'vm box exec sh -c "(sleep 1; {crash}) &"', "exec sleep 6")
    script(vm_project, "slow", "vm box within 100ms exec sleep 60")
    script(vm_project, "well", "vm box exec true", "return code == 0")
    said = vm_project.symtest("run", "-j2", exits=1).stdout
    assert said.count("box stopped: Kernel panic") == 2
    assert said.count("console of box") >= 3
    for part in ("port box:0 is down", "timed out after 0.1 s", "1 passed"):
        assert part in said


@pytest.mark.parametrize(
    ("source", "more", "cause"),
    [
        ("guest: nowhere", "", "make it with: symtest vm build-guest nowhere"),
        ("image: lost.qcow2", "", "the image lost.qcow2 does not exist"),
        ("guest: guest", "program: qemu-system-none", "qemu-system-none is not installed"),
        ("guest: guest", "args: [-no-such-flag]", "-no-such-flag: invalid option"),
        ("guest: guest", "accel: tcg, append: uncached, boot_timeout: 200ms", "within 200ms"),
        ("kernel: guest/kernel", "accel: tcg", "Unable to mount root"),
        ("guest: guest", "prepare: [ls /missing]", "No such file"),
        ("guest: guest", "memory: lots", "expected a size such as 128M"),
    ],
)
def test_a_machine_that_cannot_start_says_why(vm_project, source, more, cause):
    declare(vm_project, more, source)
    script(vm_project, "t", "vm box exec true")
    done = vm_project.symtest("run", exits=None)
    assert done.returncode and "symtest.yaml:2" in done.stdout + done.stderr
    assert cause in done.stdout + done.stderr


def test_no_qemu_outlives_a_killed_runner(vm_project):
    declare(vm_project)
    script(vm_project, "warm", "vm box exec true")
    vm_project.symtest("run")
    script(vm_project, "t", "vm box within 9m exec sleep 500")
    runner = launch(vm_project, "t.txtar")
    both = eventually(lambda: len(found := emulators(runner.pid)) >= 2 and found)
    runner.kill(), runner.wait()
    assert not psutil.wait_procs(both, timeout=20)[1]


@pytest.mark.parametrize("channel", ["virtio", "console"])
def test_a_person_can_enter_a_kept_machine_or_a_new_one(vm_project, channel):
    def ask():
        shell = subprocess.Popen(
            ["timeout", "90", "symtest", "vm", "shell", "box"], cwd=vm_project.folder, env=vm_project.environment,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
        )  # fmt: skip
        with shell:
            next(line for line in shell.stdout if line.strip() == "" or "#" in line)
            print("test -f /clue; echo status=$?", file=shell.stdin, flush=True)
            answer = next(line for line in shell.stdout if "status=" in line and "$" not in line)
            shell.stdin.close()
        return answer.strip()

    declare(vm_project, f"channel: {channel}")
    script(vm_project, "t", "vm box exec touch /clue", "return code == 1")
    with launch(vm_project, "--keep-vm", stderr=subprocess.PIPE) as runner:
        try:
            assert "symtest vm shell box" in runner.stderr.readline()
            assert ask().endswith("status=0")
        finally:
            runner.send_signal(signal.SIGINT)
    assert runner.returncode == 1
    assert ask().endswith("status=1")


def test_the_ssh_port_reaches_the_guest_on_loopback(vm_project, guest):
    with Harness(guest=guest, ssh=True) as harness, harness.acquire() as vm:
        vm.shell("nc -ll -p 22 -e echo hello & until netstat -ltn | grep -q :22; do :; done")
        with socket.create_connection(("127.0.0.1", vm.ssh_port), timeout=30) as connection:
            assert connection.recv(5) == b"hello"
        listening = {
            each.laddr
            for qemu in emulators(os.getpid())
            for each in qemu.net_connections("tcp")
            if each.status == "LISTEN"
        }
        assert {address.ip for address in listening} == {"127.0.0.1"}


def test_a_stock_image_boots_from_its_disk_and_is_logged_into(vm_project, guest):
    """A disk with a root file system and a getty, as a distribution's image has."""
    root = vm_project / "root"
    for folder in ("bin", "sbin", "dev", "proc", "tmp", "root"):
        (root / folder).mkdir(parents=True)
    subprocess.run(
        [
            need_program("cpio"),
            "-i",
            "--quiet",
            "-F",
            guest / "initrd",
            "-d",
            "--nonmatching",
            "lib/*",
        ],
        cwd=root,
        check=True,
    )
    vm_project.write("root/etc/passwd", "root:$1$salt$ez2vlPGdaLYkJam5pWs/Y1:0:0::/root:/bin/sh\n")
    vm_project.write("root/etc/inittab", "::respawn:/bin/getty -L 0 ttyS0\n")
    vm_project.write(
        "root/sbin/init",
        "#!/bin/busybox sh\n/bin/busybox --install -s /bin\nmount -t proc proc /proc\nmount -t devtmpfs dev /dev\nexec /bin/init\n",
    )
    subprocess.run(
        [need_program("mke2fs"), "-q", "-t", "ext4", "-d", root, vm_project / "raw", "32M"],
        check=True,
    )
    subprocess.run(
        ["qemu-img", "convert", "-O", "qcow2", vm_project / "raw", vm_project / "stock.qcow2"],
        check=True,
    )
    # A second archive in the initrd adds a boot script that switches to the disk.
    vm_project.write(
        "boot/boot",
        "#!/bin/busybox sh\n/bin/busybox --install -s /bin\nmount -t devtmpfs dev /dev\n"
        "for m in /lib/modules/*; do insmod $m; done\nmount -t ext4 /dev/vda /mnt\nexec switch_root /mnt /sbin/init\n",
    )
    extra = subprocess.run(
        ["cpio", "-o", "--quiet", "-Hnewc"],
        input=b"boot\n",
        cwd=vm_project / "boot",
        capture_output=True,
        check=True,
    )
    vm_project.write("initrd", (guest / "initrd").read_bytes() + extra.stdout)
    options = {
        "kernel": guest / "kernel",
        "initrd": vm_project / "initrd",
        "image": vm_project / "stock.qcow2",
    }
    with Harness(
        **options, append="rdinit=/boot", password="secret", boot_timeout="90s"
    ) as harness:
        for _ in range(2):
            with harness.acquire() as vm:
                assert vm.shell("mkdir /new && sync && grep -c ext4 /proc/mounts") == (
                    0,
                    b"1\n",
                    b"",
                )


def test_a_snapshot_can_be_restored_after_a_panic(vm_project, guest):
    with Harness(guest=guest) as harness, harness.acquire() as vm:
        with pytest.raises(Failed, match="Kernel panic"):
            vm.shell("echo c >/proc/sysrq-trigger")
        vm.restore()
        assert vm.execute("uname").stdout == b"Linux\n"

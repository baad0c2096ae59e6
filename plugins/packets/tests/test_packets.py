import socket
import struct
import subprocess
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symtest import Failed, SymtestError, configure
from symtest.testing import need_program
from symtest_packets import Pattern, build, capture, expect, expect_none, send
from symtest_packets.comparator import Pcap
from symtest_ports import Port, framed_link, pcap_bytes

quick = settings(max_examples=150, derandomize=True, deadline=None)


@pytest.fixture
def wire():
    ends = Port("a:0"), Port("b:0")
    for port, connection in zip(ends, socket.socketpair(), strict=True):
        port.attach(framed_link(connection))
    yield ends
    for port in ends:
        port.close()


@pytest.mark.parametrize(
    ("sent", "pattern", "matches"),
    [
        ("IP(ttl=3)/UDP(dport=9)", "IP(ttl=3)/UDP", True),
        ("IP(ttl=3)/UDP(dport=9)", "UDP(dport=9)", True),
        ("IP(ttl=3)/UDP(dport=9)", "IP(ttl=64)", False),
        ("IP()/UDP()", "IP()/TCP()", False),
        ('Dot3(dst="01:80:c2:00:00:00")/LLC()/STP()', 'Ether(dst="01:80:c2:00:00:00")', True),
        ("IPv6()/ICMPv6EchoRequest(seq=3)", "ICMPv6EchoRequest(seq=3)", True),
        ("IP()/ICMP(type=11)/IP(ttl=1)/UDP()", "ICMP(type=11)/IP(ttl=1)/UDP()", True),
        ("IP()", "IP()/Raw()", False),
        ('Ether(dst="AA:00:00:00:00:01")/IP()', 'Ether(dst="aa:00:00:00:00:01")', True),
        ('IPv6(dst="2001:db8:0::0001")/UDP()', 'IPv6(dst="2001:DB8::1")', True),
        (
            'IP(flags="DF")/TCP(flags="SA", options=[("MSS", 1400)])',
            'IP(flags=2)/TCP(flags="AS", options=[("MSS", 1400)])',
            True,
        ),
        ('IP()/TCP(flags="S")', 'TCP(flags="SA")', False),
        ('IP()/UDP(dport=53)/"not dns"', 'UDP()/Raw(load=b"not dns")', True),
        ('IP()/UDP(dport=9)/"abc"/Padding(b"\\0"*9)', 'UDP()/"abc"', True),
        ('IP()/UDP(dport=9)/"abcd"', 'UDP()/"abc"', False),
        ("Dot1Q(vlan=5)/IP()", "Ether()/IP()", False),
        ("Dot1Q(vlan=5)/IP()", "Dot1Q(vlan=5)/IP()", True),
        ("IP(ttl=9)/GRE()/IP(ttl=1)/UDP()", "IP(ttl=1)/UDP()", False),
        (
            "IP()/UDP()/VXLAN(vni=7, flags=8)/Ether()/IP(ttl=1)",
            "VXLAN(vni=7)/Ether()/IP(ttl=1)",
            True,
        ),
        ('IP()/UDP()/DNS(qd=DNSQR(qname="a.example"))', 'DNS(qd=DNSQR(qname="a.example"))', True),
        ('IP()/UDP()/DNS(qd=DNSQR(qname="a.example"))', 'DNS(qd=DNSQR(qname="b.example"))', False),
        ('ARP(op="is-at", psrc="192.0.2.9")', 'ARP(op=2, psrc="192.0.2.9")', True),
    ],
)
def test_only_what_is_written_is_matched(sent, pattern, matches):
    assert Pattern(pattern).matches(*build(sent)) is matches


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os').getcwd()", "is not a layer"),
        ("IP(ttl=len('a'))", "NAME=VALUE"),
        ("Ip()", "did you mean 'IP'"),
        ("IP(tll=1)", "did you mean 'ttl'"),
        ("IP(ttl=1, ttl=2)", "twice"),
        ("IP(ttl=300)", "cannot be built"),
        ("Dot1Q(vlan=5000)", "12 bits"),
        ('IP(dst="host.example")', "IP.dst cannot be"),
        ('ARP(pdst="host.example")', "ARP.pdst cannot be"),
        ('Ether(dst="52:54")', "Ether.dst cannot be"),
        ("IP(ttl=[1, 2])", "one value"),
        ("Ether()/UDP()", "no frame can match"),
        ('UDP()/"a"/"b"', "no frame can match"),
        ("DNSQR()", "no frame can match"),
        ('IP(options=["MSS"])', "cannot be"),
        ('IPv6(dst="::/1")', "1 to 10,000 packets"),
        ("IP(ttl=1", "not a packet expression"),
        ('"x"*60000*60000', "at most"),
        ("/".join(["IP()"] * 40), "at most 32"),
        ("(" * 500 + ")" * 500, "nested"),
    ],
)
def test_a_bad_expression_is_refused(text, cause):
    with pytest.raises(SymtestError, match=cause):
        Pattern(text)


def test_building_touches_no_network():
    program = """
import socket, sys
from symtest import SymtestError
from symtest_packets import build
def guard(event, args):
    if event.startswith("socket."):
        print(event, flush=True)
        raise SystemExit(1)
sys.addaudithook(guard)
for text in ('IP(dst="198.51.100.2")/UDP()', 'ARP(pdst="198.51.100.2")', 'IPv6(dst="2001:db8::2")/ICMPv6ND_NS()/ICMPv6NDOptSrcLLAddr()',
             'IP()/UDP()/VXLAN()/Ether()/IP(dst="198.51.100.2")', 'IP(dst="host.invalid")', 'Dot3()/LLC()',
             'DNS(an=DNSRR(rdata="host.invalid"))', 'IP(options=[IPOption_RR(routers=["host.invalid"])])'):
    try:
        build(text)
    except SymtestError:
        assert "invalid" in text, text
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


@quick
@given(st.integers(0, 255), st.integers(0, 255), st.binary(min_size=1, max_size=40))
def test_a_pattern_matches_just_the_values_that_it_names(sent, wanted, load):
    (frame,) = build(f"IP(ttl={sent})/UDP(sport=9, dport=9)/{load!r}")
    assert Pattern(f"IP(ttl={wanted})/UDP()/{load!r}").matches(frame) is (sent == wanted)


@quick
@given(
    st.lists(
        st.sampled_from(
            ["IP", "TCP", "Raw", "(", ")", "/", "ttl=", "flags=", "1", "'a'", "[", "]", ",", "*"]
        )
    ),
    st.binary(),
)
def test_any_text_or_frame_gives_an_answer_or_a_clear_error(words, frame):
    try:
        pattern = Pattern("".join(words))
    except SymtestError as error:
        assert str(error)
    else:
        assert pattern.matches(frame) is (not pattern.differences(frame))


def test_frames_that_no_check_took_stay_for_the_next(wire):
    near, far = wire
    send(near, "IP(ttl=(1, 4))")
    expect(far, "IP(ttl=3)")
    with pytest.raises(Failed, match=r"IP\.ttl: expected 3, got 1"):
        expect(far, "IP(ttl=3)", within=0.05)
    expect_none(far, 0.01, "UDP()")
    assert [frame.data[22] for frame in capture(far, 1, count=3)] == [1, 2, 4]
    send(near, "IP()")
    with pytest.raises(Failed, match="unwanted frame on b:0"):
        expect_none(far, 5)


def test_a_dead_wire_is_not_silence(wire):
    wire[0].close()
    with pytest.raises(Failed, match="is down"):
        expect_none(wire[1], 5)


def test_a_burst_arrives_whole_while_nobody_asks(wire):
    frames = [n.to_bytes(4) * 100 for n in range(5000)]
    for frame in frames:
        wire[0].send(frame)
    assert [frame.data for frame in wire[1].receive(30, count=5000)] == frames


def test_scripts_take_turns_on_a_socket(project):
    server = socket.create_server(str(project / "wire"), family=socket.AF_UNIX)

    def echo():
        for _ in range(4):
            with server.accept()[0] as connection:
                while data := connection.recv(4096):
                    connection.sendall(data)

    threading.Thread(target=echo, daemon=True).start()
    project.write("in put.pcap", pcap_bytes((frame, 0) for frame in build("IP(id=[1, 2])")))
    project.write("symtest.yaml", "fixtures:\n  dut: {type: packet-socket, path: '${root}/wire'}\n")
    for name in "abcd":
        project.write(
            f"{name}.txtar",
            """
            fixtures dut
            packet send dut:0 pcap "${root}/in put.pcap"
            packet capture dut:0 out.pcap IP() count 2 within 10s
            output contains Ether
            compare out.pcap "${root}/in put.pcap"
            packet none dut:0 for 10ms
            """,
        )
    with server:
        assert "4 passed" in project.symtest("run", "-j4").stdout
    project.write("a.txtar", "fixtures dut\npacket expect dut:0 IP(tll=1)\npacket none dut:0\n")
    said = project.symtest("run", "a.txtar", exits=2).stderr
    assert "a.txtar:2: unknown IP field" in said and "a.txtar:3: usage: packet none" in said


def test_interfaces_in_a_namespace_of_our_own(project):
    inside = [need_program("unshare"), "-Urn"]
    need_program("ip")
    if subprocess.run([*inside, "true"]).returncode:
        pytest.skip("this system allows no user namespaces")
    project.write(
        "symtest.yaml", "fixtures:\n  pair: {type: packet-socket, interface: [left, right]}\n"
    )
    project.write(
        "t.txtar",
        """
        fixtures pair
        packet send pair:0 Dot1Q(vlan=7)/IP(ttl=5)/UDP()
        packet expect pair:1 Ether()/Dot1Q(vlan=7)/IP(ttl=5)
        packet none pair:0 IP() for 50ms
        """,
    )
    setup = (
        "ip link add left type veth peer name right && ip link set left up && ip link set right up"
    )
    done = subprocess.run(
        [*inside, "sh", "-c", f"{setup} && symtest run"],
        cwd=project.folder,
        env=project.environment,
        capture_output=True,
        text=True,
    )
    assert "1 passed" in done.stdout, done.stdout + done.stderr


def compare(context, old, new, **options):
    paths = context.folder / "old.pcap", context.folder / "new.pcap"
    for path, side in zip(paths, (old, new), strict=True):
        path.write_bytes(
            side if isinstance(side, bytes) else pcap_bytes((frame, 1) for frame in build(side))
        )
    return configure(Pcap, options).compare(*paths, context)


def test_captures_differ_by_field(context):
    found = compare(
        context, "IP(id=1, ttl=[5, 6])", "IP(id=2, ttl=[5, 7, 8])", ignore="IP.id, IP.chksum"
    )
    assert [each[:3] for each in found.differences[:1]] == [("frame 2 IP.ttl", "6", "7")]
    assert [each.kind for each in found.differences[1:]] == ["extra"]
    assert not compare(context, "IP(ttl=[5, 6])", "IP(ttl=[6, 5])").identical
    assert compare(context, "IP(ttl=[5, 6])", "IP(ttl=[6, 5])", ordered=False).identical
    with pytest.raises(SymtestError, match="did you mean 'chksum'"):
        configure(Pcap, {"ignore": "IP.checksum"})


def pcapng(frame):
    def block(kind, body):
        body += bytes(-len(body) % 4)
        return struct.pack(f"<II{len(body)}sI", kind, len(body) + 12, body, len(body) + 12)

    return (
        block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1))
        + block(1, struct.pack("<HHI", 1, 0, 0))
        + block(6, struct.pack("<5I", 0, 0, 0, len(frame), len(frame)) + frame) * 2
        + block(5, bytes(12))
    )


@pytest.mark.parametrize(
    "whole", [pcap_bytes([(*build("IP()"), 0)] * 2), pcapng(*build("IP()"))], ids=["pcap", "pcapng"]
)
def test_a_cut_capture_is_never_taken_for_a_shorter_one(context, whole):
    assert compare(context, "IP(id=[1, 1])", whole).identical
    for missing in (3, 30, 45):
        with pytest.raises(SymtestError, match=r"new\.pcap"):
            compare(context, "IP()", whole[:-missing])

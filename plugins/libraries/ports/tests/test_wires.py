"""Links between ports, with the test as the device on each real socket."""

import socket
import time

import pytest

from symtest import Failed, SymtestError
from symtest_ports import Port, Wire, _links, _port, framed_link


@pytest.fixture
def plug():
    """Gives a port, and a second one that plays its device."""
    made = []

    def make(mac=None):
        pair = Port(f"box:{len(made) // 2}", mac), Port("device")
        for port, connection in zip(pair, socket.socketpair(), strict=True):
            port.attach(framed_link(connection))
        made.extend(pair)
        return pair

    yield make
    for port in made:
        port.close()


def heard(port, count):
    return [frame.data for frame in port.receive(30, count=count)]


def test_a_hub_carries_a_frame_to_each_other_end_and_can_be_watched(plug):
    ports, (a, b, c) = zip(plug(), plug(), plug(), strict=True)
    Wire(ports)
    a.send(b"from a")
    assert heard(b, 1) == heard(c, 1) == heard(ports[0], 1) == [b"from a"]
    ports[1].send(b"to b alone")
    b.send(b"from b")
    assert heard(a, 1) == heard(c, 1) == heard(ports[1], 1) == [b"from b"]
    assert heard(b, 1) == [b"to b alone"]


def test_a_link_that_is_down_carries_nothing_not_even_later(plug):
    ports, (a, b) = zip(plug(), plug(), strict=True)
    wire = Wire(ports, delay=600)
    a.send(b"on its way")
    heard(ports[0], 1)
    wire.down()
    assert not any(port.has_carrier for port in ports)
    a.send(b"lost")
    heard(ports[0], 1)
    wire.set(delay=0)
    wire.up()
    a.send(b"after")
    assert heard(b, 1) == [b"after"]


def test_delayed_frames_come_late_and_in_order(plug):
    ports, (a, b) = zip(plug(), plug(), strict=True)
    wire, sent_at = Wire(ports, delay=0.3), time.time()
    a.send(b"slow")
    heard(ports[0], 1)
    wire.set(delay=0)
    a.send(b"quick")
    first, second = b.receive(30, count=2)
    assert (first.data, second.data) == (b"slow", b"quick")
    assert first.time - sent_at >= 0.3


def test_a_delayed_frame_does_not_reach_a_restored_machine(plug):
    ports, (a, _) = zip(plug(), plug(), strict=True)
    Wire(ports, delay=1)
    a.send(b"before")
    heard(ports[0], 1)
    ours, theirs = socket.socketpair()
    ports[1].attach(framed_link(ours))
    a.send(b"after")
    with theirs:
        assert theirs.recv(9) == b"\0\0\0\5after"


def test_a_seed_decides_which_frames_are_lost(plug):
    def survivors(seed):
        ports, (a, b) = zip(plug(), plug(), strict=True)
        wire = Wire(ports, loss=0.25, seed=seed)
        for number in range(400):
            a.send(b"%d" % number)
        heard(ports[0], 400)
        wire.set(loss=0)
        a.send(b"end")
        b.receive(30, lambda data: data == b"end", 1)
        return [frame.data for frame in b.unread()]

    assert survivors(1) == survivors(1) != survivors(2)
    assert 260 < len(survivors(1)) < 340


def test_an_end_that_stalls_holds_up_no_other_and_gets_whole_frames(plug):
    (near, a), (other, b), stalled = plug(), plug(), Port("stalled:0")
    ours, theirs = socket.socketpair()
    stalled.attach(framed_link(ours))
    Wire([near, stalled, other])
    frames = [number.to_bytes(4) * 2000 for number in range(200)]
    for frame in frames:
        a.send(frame)
    assert heard(b, 200) == frames
    (late := Port("late")).attach(framed_link(theirs))
    assert heard(late, 200) == frames
    late.close(), stalled.close()


def test_a_busy_link_works_on_but_its_silence_is_not_trusted(plug, monkeypatch):
    monkeypatch.setattr(_port, "MAX_UNREAD_BYTES", 10)
    ports, (a, b) = zip(plug(), plug(), strict=True)
    Wire(ports)
    for frame in (b"12345678", b"12345678", b"unseen"):
        a.send(frame)
        assert heard(b, 1) == [frame]
    with pytest.raises(Failed, match="dropped frames"):
        ports[0].receive(0, lambda data: data == b"unseen")
    ports[0].clear()
    assert ports[0].receive(0) == []


def test_ends_must_be_free_and_distinct(plug):
    (a, _), (b, _), (c, _) = plug("02:00:00:00:00:01"), plug("02:00:00:00:00:01"), plug()
    with pytest.raises(SymtestError, match="both have the address"):
        Wire([a, b])
    Wire([a, c])
    with pytest.raises(SymtestError, match="box:2 is linked twice"):
        Wire([b, c])


@pytest.mark.parametrize(
    ("options", "line", "cause"),
    [
        ("ends: [a:0]", "up", "symtest.yaml:3: fixture 'wire': option 'ends': expected two"),
        ("ends: [a:0, a]", "up", "expected FIXTURE:PORT, not 'a'"),
        ("ends: [a:0, b:0]", "up", "symtest.yaml:3: fixture 'wire': unknown fixture 'b'"),
        ("ends: [a:0, a:1], loss: 0.1", "up", "with the % sign"),
        ("ends: [a:0, a:1], delay: 5", "up", "'5' is not a duration"),
        ("ends: [a:0, a:1]", "set loss=101%", "t.txtar:2: expected a loss from 0% to 100%"),
        ("ends: [a:0, a:1]", "set dely=1ms", "did you mean 'delay'"),
        ("ends: [a:0, a:1]", "set", "usage: link NAME"),
    ],
)
def test_a_bad_link_is_refused(project, options, line, cause):
    project.write(
        "symtest.yaml",
        f"fixtures:\n  a: {{type: packet-socket, path: [x, y]}}\n  wire: {{type: link, {options}}}\n",
    )
    project.write("t.txtar", f"fixtures wire\nlink wire {line}\n")
    assert cause in project.symtest("run", exits=2).stderr


def test_an_interface_on_a_system_without_packet_sockets_says_so(monkeypatch):
    monkeypatch.delattr(socket, "AF_PACKET")
    with pytest.raises(SymtestError, match="only Linux has"):
        _links.interface_link("lo")

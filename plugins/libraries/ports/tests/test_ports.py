"""A port on one end of a real socket, with the test as the device on the other."""

import socket
import struct

import pytest

from symtest import Failed
from symtest_ports import Port, connect_unix, framed_link, pcap_bytes


@pytest.fixture
def wire():
    ours, device = socket.socketpair()
    port = Port("box:0")
    port.attach(framed_link(ours))
    with device:
        yield port, device
        port.close()


def test_frames_travel_both_ways_with_their_length_before_them(wire):
    port, device = wire
    port.send(b"ping")
    assert device.recv(100) == b"\0\0\0\4ping"
    device.sendall(b"\0\0\0\4po")
    assert port.unread() == []
    device.sendall(b"ng")
    assert [frame.data for frame in port.receive(30, count=1)] == [b"pong"]
    assert [frame.data for frame in port.history] == [b"ping", b"pong"]


def test_frames_that_are_not_wanted_stay_unread(wire):
    port, device = wire
    device.sendall(b"\0\0\0\1a\0\0\0\1b\0\0\0\1c")
    taken = port.receive(30, lambda data: data == b"b", count=1)
    assert [frame.data for frame in taken] == [b"b"]
    assert [frame.data for frame in port.unread()] == [b"a", b"c"]
    port.clear()
    assert port.receive(0) == []


def test_a_closed_link_is_a_failure_and_never_silence(wire):
    port, device = wire
    device.close()
    with pytest.raises(Failed, match="port box:0 is down"):
        port.receive(30)


def test_a_device_that_does_not_frame_its_data_is_named(wire):
    port, device = wire
    device.sendall(b"HTTP/1.1 200 OK")
    with pytest.raises(Failed, match="is it length-framed"):
        port.receive(30)


def test_a_socket_is_reached_by_a_path_too_long_for_an_address(tmp_path, monkeypatch):
    folder = tmp_path / ("deep" * 40)
    folder.mkdir()
    monkeypatch.chdir(folder)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("port.sock")
        listener.listen()
        with connect_unix(folder / "port.sock") as connection, listener.accept()[0] as device:
            connection.sendall(b"hello")
            assert device.recv(100) == b"hello"


def test_a_capture_is_a_pcap_file_of_ethernet_frames():
    capture = pcap_bytes([(b"frame", 12.5)])
    magic, *_, link_type = struct.unpack("<IHHiIII", capture[:24])
    assert (magic, link_type) == (0xA1B2C3D4, 1)
    assert capture[24:] == struct.pack("<IIII", 12, 500_000, 5, 5) + b"frame"

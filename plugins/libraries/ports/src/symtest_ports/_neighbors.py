"""The test's side of ARP (RFC 826) and of IPv6 neighbour discovery (RFC 4861).

Frames are read here without scapy, since each one passes through as it arrives.
"""

from __future__ import annotations

import ipaddress
import struct
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from symtest import SymtestError

_VLAN_TYPES = (b"\x81\x00", b"\x88\xa8")
_ARP = bytes.fromhex("0806 0001 0800 06 04")
"""The Ethernet type, and the start of a message about IPv4 on Ethernet."""
_ARP_REQUEST, _ARP_REPLY = b"\0\1", b"\0\2"
_IPV6, _ICMPV6 = b"\x86\xdd", 58
_SOLICITATION, _ADVERTISEMENT = 135, 136
_ROUTER, _SOLICITED, _OVERRIDE = 0x80, 0x40, 0x20
_TARGET_MAC_OPTION = b"\2\1"
_ALL_NODES = ipaddress.IPv6Address("ff02::1").packed
_MAX_WAITING = 1000
_HELD_SECONDS = 3
"""How long Linux holds a packet for a neighbour that does not answer."""


class _Message(NamedTuple):
    is_question: bool
    sender: bytes
    target: bytes
    sender_mac: bytes
    vlan_tags: bytes


class _Question(NamedTuple):
    asked_at: float
    asker_mac: bytes


def neighbor_mac(address: str) -> str:
    """The MAC that a neighbour answers with: `02:04` or `02:06`, and its last four bytes."""
    return _mac_of(ipaddress.ip_address(address).packed).hex(":")


def check_neighbors(neighbors: Mapping[int, Sequence[str]], ports: int) -> None:
    """For a fixture's option."""
    for port, addresses in neighbors.items():
        if not 0 <= port < ports:
            raise SymtestError(f"option 'neighbors': there is no port {port}")
        for address in addresses:
            try:
                ipaddress.ip_address(address.strip())
            except ValueError:
                raise SymtestError(
                    f"option 'neighbors': {address!r} is not a single IPv4 or IPv6 address"
                ) from None


class Neighbors:
    """Answers for some addresses on one port, and knows which others the device waits for."""

    def __init__(self, addresses: Iterable[str]) -> None:
        self._own = {ipaddress.ip_address(address.strip()).packed for address in addresses}
        self.open_questions: dict[bytes, _Question] = {}

    def from_device(self, frame: bytes) -> bytes | None:
        """The answer to this frame, if it asks for one of the addresses."""
        if not (message := _read(frame)) or not message.is_question:
            return None
        is_announcement = message.sender == message.target
        if message.target in self._own and not is_announcement:
            return _answer(message)
        # No packet waits on a probe, or on a question to a neighbour whose MAC is known.
        is_to_all = frame[0] & 1
        if is_to_all and any(message.sender) and not is_announcement:
            self._note_question(message)
        return None

    def to_device(self, frame: bytes) -> None:
        if self.open_questions and (message := _read(frame)):
            is_advertisement = len(message.target) > 4 and not message.is_question
            address = message.target if is_advertisement else message.sender
            question, is_to_all = self.open_questions.get(address), frame[0] & 1
            if question and (is_to_all or frame[:6] == question.asker_mac):
                self.open_questions.pop(address, None)

    def unanswered(self) -> list[str]:
        """The addresses that the device has asked for, and still lacks."""
        return [str(ipaddress.ip_address(address)) for address in self.open_questions.copy()]

    def forget_old_questions(self) -> None:
        for address, question in self.open_questions.copy().items():
            if time.monotonic() - question.asked_at > _HELD_SECONDS:
                self.open_questions.pop(address, None)

    def _note_question(self, message: _Message) -> None:
        if message.target in self.open_questions or len(self.open_questions) < _MAX_WAITING:
            self.open_questions[message.target] = _Question(time.monotonic(), message.sender_mac)


def _read(frame: bytes) -> _Message | None:
    start = 12
    while frame[start : start + 2] in _VLAN_TYPES:
        start += 4
    tags = frame[12:start]
    if frame.startswith(_ARP, start) and len(frame) >= start + 30:
        operation, mac, sender, target = struct.unpack_from("2s6s4s6x4s", frame, start + 8)
        return _Message(operation == _ARP_REQUEST, sender, target, mac, tags)
    if frame.startswith(_IPV6, start) and len(frame) >= start + 66:
        protocol, sender, kind, target = struct.unpack_from("6xBx16s16xB7x16s", frame, start + 2)
        if protocol == _ICMPV6 and kind in (_SOLICITATION, _ADVERTISEMENT):
            return _Message(kind == _SOLICITATION, sender, target, frame[6:12], tags)
    return None


def _mac_of(address: bytes) -> bytes:
    return (b"\2\4" if len(address) == 4 else b"\2\6") + address[-4:]


def _answer(question: _Message) -> bytes:
    mac = _mac_of(question.target)
    ethernet = question.sender_mac + mac + question.vlan_tags
    if len(question.target) == 4:
        addresses = mac + question.target + question.sender_mac + question.sender
        return ethernet + _ARP + _ARP_REPLY + addresses
    return ethernet + _IPV6 + _advertisement(question, mac)


def _advertisement(question: _Message, mac: bytes) -> bytes:
    is_probe = not any(question.sender)
    addresses = question.target + (_ALL_NODES if is_probe else question.sender)
    flags = _ROUTER | _OVERRIDE | (0 if is_probe else _SOLICITED)
    body = bytes([flags, 0, 0, 0]) + question.target + _TARGET_MAC_OPTION + mac
    head, length = bytes([_ADVERTISEMENT, 0]), 4 + len(body)
    # The internet checksum is the remainder that makes the whole a multiple of 0xFFFF.
    summed = addresses + struct.pack("!II", length, _ICMPV6) + head + body
    checksum = (-int.from_bytes(summed) % 0xFFFF).to_bytes(2)
    return struct.pack("!IHBB", 6 << 28, length, _ICMPV6, 255) + addresses + head + checksum + body

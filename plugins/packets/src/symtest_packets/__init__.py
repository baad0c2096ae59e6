"""Sending and checking frames on a `symtest_ports.Port`, in scapy's notation."""

from ._expressions import build
from ._matching import Pattern
from ._traffic import capture, expect, expect_none, send, send_pcap

__all__ = ["Pattern", "build", "capture", "expect", "expect_none", "send", "send_pcap"]

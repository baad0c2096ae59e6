"""Fuzz one of our parsers with atheris: python tests/fuzz.py TARGET -max_total_time=180

Any text must give a result or a SymtestError. What this finds belongs in that parser's tests.
"""

import contextlib
import ipaddress
import sys
import tempfile
from pathlib import Path

import atheris

from symtest import Session, Suite, SymtestError

OURS = [
    "symtest_btest",
    "symtest_cases",
    "symtest_comparing",
    "symtest_numbers",
    "symtest_packets",
    "symtest_select",
    "symtest_txtar",
]
with atheris.instrument_imports(include=[*OURS, "shlex"]):
    from symtest_btest._commands import split
    from symtest_cases._translate import split_command
    from symtest_comparing import Chain
    from symtest_numbers import DataFilter
    from symtest_packets import Pattern, build
    from symtest_select._expressions import parse_tags
    from symtest_txtar import words
    from symtest_txtar._script import load_script
    from symtest_txtar.archive import Archive


def txtar(text):
    data = text.encode(errors="surrogateescape")
    assert bytes(Archive.parse(data)) == data
    (path := folder / "t.txtar").write_bytes(data)
    load_script(path, path.name, Suite(session))


def tags(text):
    matches, names = parse_tags(text)
    matches(names), matches(())


def commands(text):
    split_command(text), words.split(text)
    assert words.split(words.quote(text)) == [text.replace("$", "$$")]
    with contextlib.suppress(SymtestError):
        Chain.parse(text)
    split(text)


def packets(text):
    frames = build(text)
    Pattern(text).differences(frames[0])


def data_filters(text):
    DataFilter.parse(text).keeps(1.0)


SEEDS = {
    txtar: [path.read_text() for path in Path(__file__).parent.parent.glob("[et]*/*/*.txtar")],
    tags: ["a and not (b or c)"],
    commands: ["""a "b c" 'd' \\e | replace 'x''' $y"""],
    packets: [
        'Ether(dst="02:00:00:00:00:01")/Dot1Q(vlan=1)/IP(dst="192.0.2.1", ttl=(1,2))/TCP(flags="S", options=[("MSS", 1)])/("x"*3)',
        'IPv6(dst="::1")/UDP()/DNS(qd=DNSQR(qname="a"))',
        "ARP(op=2)",
    ],
    data_filters: ["abs >= 1.5e-6"],
}


def attempt(data):
    with contextlib.suppress(SymtestError):
        target(data.decode(errors="surrogateescape"))


def refuse_network(event, args):
    if event == "socket.getaddrinfo":
        with contextlib.suppress(ValueError):
            return ipaddress.ip_address(args[0])  # A literal address is not looked up.
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect", "socket.sendto"):
        raise SystemExit(f"a parser tried {event}")
    return None


target = {each.__name__: each for each in SEEDS}[sys.argv[1]]
sys.addaudithook(refuse_network)
with Session() as session, tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    (folder / "corpus").mkdir()
    for number, seed in enumerate(SEEDS[target]):
        (folder / f"corpus/{number}").write_text(seed)
    atheris.Setup([sys.argv[0], str(folder / "corpus"), "-timeout=10", *sys.argv[2:]], attempt)
    atheris.Fuzz()

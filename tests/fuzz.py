"""Fuzz one of our parsers with atheris: python tests/fuzz.py TARGET -max_total_time=180

The targets are the functions of fuzz_targets.py. Any text must give a result or a SymtestError
within 10 s. What this finds belongs in that parser's tests.
"""

import contextlib
import ipaddress
import sys
import tempfile
from pathlib import Path

import atheris

from symtest import Session, SymtestError


def our_packages():
    sources = Path(__file__).parent.parent.glob("plugins/*/*/src/symtest_*")
    return [source.name for source in sources]


def refuse_to_reach_out(event, args):
    if event == "socket.getaddrinfo":
        with contextlib.suppress(ValueError):
            return ipaddress.ip_address(args[0])  # A literal address is not looked up.
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect", "socket.sendto"):
        raise SystemExit(f"a parser tried {event}")
    return None


def main():
    from fuzz_targets import TARGETS, Scratch

    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: fuzz.py TARGET [OPTION...], where TARGET is one of {', '.join(TARGETS)}")
    target, seeds = TARGETS[sys.argv[1]]
    sys.addaudithook(refuse_to_reach_out)
    with Session() as session, tempfile.TemporaryDirectory() as folder:
        scratch = Scratch(session, Path(folder))
        (corpus := scratch.folder / "corpus").mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed.encode())

        def attempt(data):
            with contextlib.suppress(SymtestError):
                target(data.decode(errors="surrogateescape"), scratch)

        atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], attempt)
        atheris.Fuzz()


# Around the whole run, since loaders import their parsers on first use.
with atheris.instrument_imports(include=[*our_packages(), "shlex", "markdown_it", "pyte"]):
    main()

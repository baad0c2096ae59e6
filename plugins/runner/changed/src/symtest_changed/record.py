"""What each test read when it last ran, in `.symtest/changed.json`.

Version 1 is two lines of JSON. The first has `version`, and the `sha256` of the second. That has
`states`, a list of `[PATH, KIND, STATE]`; `tests`, which maps a key to `[FINGERPRINT, INPUTS,
OUTPUTS, DOUBT, MAY_ALTER_FIXTURES]`, with numbers from that list; and `digests`, which spare
reading a file again.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from symtest import Location, Session
from symtest_documents import display, locked, replacing, state_folder, state_path

from .fingerprints import Fingerprint
from .observations import Observation
from .states import Digests, Input

VERSION = 1


class Entry(NamedTuple):
    fingerprint: Fingerprint
    observation: Observation


class Record(NamedTuple):
    tests: dict[str, Entry]
    digests: Digests


def _path(session: Session) -> Path:
    return state_path(session.workspace, "changed.json")


def read(session: Session, *, quiet: bool = False) -> Record:
    """Empty if it is absent, damaged or of a later version."""
    try:
        head, _, body = _path(session).read_bytes().partition(b"\n")
        if json.loads(head) == _head(body):
            return _decoded(json.loads(body))
    except FileNotFoundError:
        return Record({}, {})
    except (OSError, ValueError, TypeError, LookupError, RecursionError):
        pass
    if not quiet:
        message = "damaged, or written by a newer symtest, so every test runs"
        session.warn(message, Location(display(_path(session))))
    return Record({}, {})


def save(session: Session, tests: Mapping[str, Entry], digests: Digests) -> None:
    """Other tests keep their entries, also those that another run has saved meanwhile."""
    try:
        with locked(state_folder(session.workspace)):
            known = read(session, quiet=True)
            body = _encoded(Record({**known.tests, **tests}, known.digests | digests))
            with replacing(_path(session), durable=False) as file:
                file.write(json.dumps(_head(body)).encode() + b"\n" + body)
    except OSError as error:
        session.warn(f"cannot save it: {error.strerror}", Location(display(_path(session))))


def _head(body: bytes) -> dict[str, object]:
    return {"version": VERSION, "sha256": hashlib.sha256(body).hexdigest()}


def _encoded(record: Record) -> bytes:
    numbers: dict[tuple[Input, str], int] = {}

    def numbered(states: Mapping[Input, str]) -> list[int]:
        return [numbers.setdefault(each, len(numbers)) for each in states.items()]

    tests = {
        key: [fingerprint, numbered(seen.inputs), numbered(seen.outputs), *seen[2:]]
        for key, (fingerprint, seen) in record.tests.items()
    }
    paths = {what.path for what, _ in numbers}
    digests = {path: each for path, each in record.digests.items() if path in paths}
    states = [[*what, state] for what, state in numbers]
    data = {"states": states, "tests": tests, "digests": digests}
    return json.dumps(data, separators=(",", ":")).encode()


def _decoded(data: dict[str, Any]) -> Record:
    states = [(Input(path, kind), state) for path, kind, state in data["states"]]

    def listed(numbers: list[int]) -> dict[Input, str]:
        return dict(map(states.__getitem__, numbers))

    tests = {
        key: Entry(Fingerprint(*fingerprint), Observation(listed(inputs), listed(outputs), *rest))
        for key, (fingerprint, inputs, outputs, *rest) in data["tests"].items()
    }
    return Record(
        tests, {path: (stamp, digest) for path, (stamp, digest) in data["digests"].items()}
    )

"""Entries for single tests, in files whose top level symtest-cli reads too.

That level goes by a test's id, which tests in different files may share. So an entry holds each
test's own under `keys`, unless the id is itself the key. An entry with no `keys` stands for every
test of that id until that test has its own, and so it is kept under the key `*`.
"""

from collections.abc import Callable, Mapping
from typing import Any

Entry = dict[str, Any]
Choose = Callable[[list[Entry]], Entry]
"""Gives what the top level shows for several tests."""
_ANY_TEST = "*"


def find(entries: Mapping[str, Entry], test_id: str, key: str) -> Entry | None:
    own = _by_key(entries.get(test_id))
    return own.get(key) or own.get(_ANY_TEST)


def put(entries: dict[str, Entry], test_id: str, key: str, entry: Entry, choose: Choose) -> None:
    old = entries.get(test_id)
    if key == test_id and "keys" not in (old or {}):
        entries[test_id] = entry
    else:
        entries[test_id] = _joined(_by_key(old) | {key: entry}, choose)


def forget(entries: dict[str, Entry], test_id: str, key: str, choose: Choose) -> None:
    own = _by_key(entries.pop(test_id, None))
    if others := {name: entry for name, entry in own.items() if name not in (key, _ANY_TEST)}:
        entries[test_id] = _joined(others, choose)


def all_entries(entries: Mapping[str, Entry]) -> list[Entry]:
    return [each for entry in entries.values() for each in (entry, *entry.get("keys", {}).values())]


def _by_key(entry: Entry | None) -> dict[str, Entry]:
    return {} if entry is None else entry.get("keys", {_ANY_TEST: entry})


def _joined(own: dict[str, Entry], choose: Choose) -> Entry:
    return choose([entry for key, entry in own.items() if key != _ANY_TEST]) | {"keys": own}

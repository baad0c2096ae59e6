"""How tools read and change a case file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from symtest import Call, Case, SymtestError
from symtest_comparing import split_chain
from symtest_documents import Table, dump_json, dump_yaml, plain, read_document
from symtest_edit import Cure, Editor, Entry, Node, SpecFile
from symtest_explain import Written

_NEW_CASE = {
    "name": "new test",
    "command": "echo hello",
    "expected": {"return_code": 0, "output_contains": ["hello"]},
}


class CaseFileEditor(Editor):
    def amend(self, case: Case, call: Call, cure: Cure) -> None:
        entries, index = _as_written(case, call, cure)
        spec = SpecFile(Path(call.location.path))
        known_by = "actual" if isinstance(entries[index]["baseline"], list) else "baseline"
        for key, value in _changes(entries[index], cure).items():
            entry, _ = spec.holder(call.location.line, known_by, entries[index].get(known_by, ""))
            nested = entry.get("options")
            spec.set(nested if nested and nested.get(key) else entry, key, value)
        spec.save()

    def amend_copy(self, case: Case, call: Call, cure: Cure) -> None:
        """A list replaces the one that is inherited, so the whole of `compare_files` is copied."""
        entries, index = _as_written(case, call, cure)
        entries[index] |= _changes(entries[index], cure)
        spec = SpecFile(Path(case.location.path))
        owner, written = _owner_of_checks(case, call, spec)
        expected = owner.get("expected")
        if expected and expected.kind == "mapping":
            spec.set(expected, "compare_files", entries)
        else:
            spec.set(
                owner, "expected", plain(written.table("expected")) | {"compare_files": entries}
            )
        spec.save()

    def source(self, case: Case) -> Entry:
        return _Entry(case, SpecFile(Path(case.location.path)))

    def shown(self, case: Case) -> str:
        path = Path(case.location.path)
        return _Entry(case, _parsed(path, path.stat().st_mtime_ns)).text


@lru_cache(maxsize=16)
def _parsed(path: Path, _version: int) -> SpecFile:
    return SpecFile(path)


def _step_of(case: Case, call: Call) -> int:
    """By identity, since an alias makes calls that are equal."""
    return next(n for n, step in enumerate(case.steps) if any(call is c for c in step.calls))


def _as_written(case: Case, call: Call, cure: Cure) -> tuple[list[dict[str, Any]], int]:
    """The `compare_files` that holds a check, with no variable filled in, and its place there."""
    if call.args:
        raise SymtestError(f"add it to the step's args by hand: {cure}")
    step = case.steps[_step_of(case, call)]
    calls = [each for each in step.calls if each.action == call.action and not each.args]
    for entries in _lists_of_comparisons(read_document(Path(call.location.path))):
        if len(entries) == len(calls) and all(map(_spells, entries, calls)):
            return plain(entries), next(n for n, each in enumerate(calls) if each is call)
    raise SymtestError(f"the spec is laid out too unusually to edit; add it by hand: {cure}")


def _lists_of_comparisons(value: Any) -> Iterator[list[Table]]:
    if isinstance(value, Table):
        if isinstance(entries := value.get("compare_files"), list):
            yield entries
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _lists_of_comparisons(item)


def _spells(entry: Table, call: Call) -> bool:
    """Whether a call was made from this entry. Several may start on one line."""
    if not isinstance(entry, Table) or entry.location.line != call.location.line:
        return False
    options = plain(entry)
    options = (options.pop("options", None) or {}) | options
    return options.keys() == call.options.keys() and all(
        value == call.options[key]
        or re.search(r"\{\w+\}", str(value))
        or (key == "baseline" and isinstance(value, list))
        for key, value in options.items()
    )


def _owner_of_checks(case: Case, call: Call, spec: SpecFile) -> tuple[Node, Table]:
    """The test's own entry, or its own step, under which `expected` holds this check."""
    entry = _Entry(case, spec)
    written = read_document(spec.path)["test_cases"][entry.index]
    number = _step_of(case, call)
    shape = case.trait(Written)
    if not (shape and shape.stepped) or case.steps[number].calls[0].action == "cases.join":
        return entry.node, written
    execution = entry.node.get("execution")
    steps = (execution and execution.get("steps")) or entry.node.get("steps")
    if not steps or steps.kind != "list" or steps.children[number].kind != "mapping":
        raise SymtestError("the test has no step of its own to hold it")
    written = written.table("execution").get("steps") or written["steps"]
    return steps.children[number], written[number]


def _changes(entry: dict[str, Any], cure: Cure) -> dict[str, Any]:
    old = (entry.get("options") or {}) | entry
    added = cure.options | {"filters": cure.filters}
    return {key: _joined(key, old.get(key), value) for key, value in added.items() if value}


def _joined(key: str, old: Any, new: Any) -> Any:
    if isinstance(new, dict):
        return {**(old or {}), **new}
    if not isinstance(new, list):
        return new
    if isinstance(old, str):
        old = split_chain(old) if key == "filters" else [old]
    return [*(old or ()), *new]


class _Entry(Entry):
    def __init__(self, case: Case, file: SpecFile) -> None:
        self.path = Path(case.location.path)
        self._file = file
        self.before = self._file.text.encode()
        entries = self._file.root.get("test_cases")
        here = [
            node
            for node in self._file.on_line(case.location.line)
            if entries and node in entries.children
        ]
        named = [node for node in here if (name := node.get("name")) and name.value == case.name]
        if not entries or len(candidates := named or here) != 1:
            raise SymtestError(
                "cannot tell which entry this is; edit the file by hand", case.location
            )
        self._entries: Node = entries
        self.node = candidates[0]
        self.index = entries.children.index(self.node)
        self.text = self._file.source(self.node)

    def template(self) -> str:
        if self._file.is_json:
            return dump_json(_NEW_CASE)
        return dump_yaml(_NEW_CASE, one_line=self._entries.flow)

    def copy(self) -> str:
        """Its text under another name, and without the anchors that the original still holds."""
        text = re.sub(r"\A&\S+\s+", "", self.text)
        if not (name := self.node.get("name")):
            return text
        written = re.escape(self._file.text[name.start : name.end])
        renamed = self._file.spell(f"{name.value} copy")
        return re.sub(rf'(name"?\s*:\s*){written}', lambda match: match[1] + renamed, text, count=1)

    def replace(self, text: str) -> None:
        self._file.replace(self.node, text)
        self._file.save()

    def add(self, text: str) -> None:
        self._file.insert_after(self._entries, self.node, text)
        self._file.save()

    def delete(self) -> None:
        self._file.remove(self._entries, self.node)
        self._file.save()

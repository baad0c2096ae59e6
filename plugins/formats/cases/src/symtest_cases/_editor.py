"""How tools read and change a case file."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from symtest import Call, Case, SymtestError
from symtest_comparing import split_chain
from symtest_documents import dump_json, dump_yaml
from symtest_edit import Cure, Editor, Entry, Node, SpecFile

_NEW_CASE = {
    "name": "new test",
    "command": "echo hello",
    "expected": {"return_code": 0, "output_contains": ["hello"]},
}


class CaseFileEditor(Editor):
    def amend(self, case: Case, call: Call, cure: Cure) -> None:
        if call.args:
            raise SymtestError(f"add it to the step's args by hand: {cure}")
        spec = SpecFile(Path(call.location.path))
        for key, value in (cure.options | {"filters": cure.filters}).items():
            if value:
                entry, _ = spec.holder(call.location.line, "baseline", call.options["baseline"])
                nested = entry.get("options")
                owner = nested if nested and nested.get(key) else entry
                spec.set(owner, key, _joined(key, call.options.get(key), value))
        spec.save()

    def source(self, case: Case) -> Entry:
        return _Entry(case, SpecFile(Path(case.location.path)))

    def shown(self, case: Case) -> str:
        path = Path(case.location.path)
        return _Entry(case, _parsed(path, path.stat().st_mtime_ns)).text


@lru_cache(maxsize=16)
def _parsed(path: Path, _version: int) -> SpecFile:
    return SpecFile(path)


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
        self._node = candidates[0]
        self.text = self._file.source(self._node)

    def template(self) -> str:
        if self._file.is_json:
            return dump_json(_NEW_CASE)
        return dump_yaml(_NEW_CASE, one_line=self._entries.flow)

    def copy(self) -> str:
        """Its text under another name, and without the anchors that the original still holds."""
        text = re.sub(r"\A&\S+\s+", "", self.text)
        if not (name := self._node.get("name")):
            return text
        written = re.escape(self._file.text[name.start : name.end])
        renamed = self._file.spell(f"{name.value} copy")
        return re.sub(rf'(name"?\s*:\s*){written}', lambda match: match[1] + renamed, text, count=1)

    def replace(self, text: str) -> None:
        self._file.replace(self._node, text)
        self._file.save()

    def add(self, text: str) -> None:
        self._file.insert_after(self._entries, self._node, text)
        self._file.save()

    def delete(self) -> None:
        self._file.remove(self._entries, self._node)
        self._file.save()

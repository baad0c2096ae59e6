"""A test's text in the file that holds it."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

from symtest import Case, SymtestError
from symtest_documents import dump_json, dump_yaml, save
from symtest_edit import Node, SpecFile

_NEW_CASE = {
    "name": "new test",
    "command": "echo hello",
    "expected": {"return_code": 0, "output_contains": ["hello"]},
}


class WholeFile:
    """A test that has a file to itself."""

    def __init__(self, case: Case) -> None:
        self.path = Path(case.location.path)
        self.before = self.path.read_bytes()
        self.text = self.before.decode().replace("\r\n", "\n")

    def replace(self, text: str) -> None:
        if self.path.read_bytes() != self.before:
            raise SymtestError(f"{self.path} has changed on disk, so it is left alone")
        save(self.path, (text.replace("\n", "\r\n") if b"\r\n" in self.before else text).encode())


class Entry:
    """A case among others in a case file."""

    def __init__(self, case: Case, file: SpecFile | None = None) -> None:
        self.path = Path(case.location.path)
        self._file = file or SpecFile(self.path)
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

    def delete(self, _text: str = "") -> None:
        self._file.remove(self._entries, self._node)
        self._file.save()


def editable(case: Case) -> Entry | WholeFile:
    return Entry(case) if case.format == "cases" else WholeFile(case)


def shown(case: Case) -> str:
    try:
        if case.format != "cases":
            return WholeFile(case).text
        path = Path(case.location.path)
        return Entry(case, _parsed(path, path.stat().st_mtime_ns)).text
    except (SymtestError, OSError, UnicodeError) as error:
        return str(error)


@lru_cache(maxsize=16)
def _parsed(path: Path, _version: int) -> SpecFile:
    return SpecFile(path)

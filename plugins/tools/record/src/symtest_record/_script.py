"""The text of a recorded test."""

from __future__ import annotations

import os
import re
from pathlib import Path

from symtest import SymtestError
from symtest_txtar.archive import SETTINGS_FILES, holds_marker
from symtest_txtar.words import quote

EMBEDDED_BYTES = 2**20
_WANTED = ".want"
"""A hidden folder, so that the command sees the same files as when it was recorded."""


class Script:
    """What cannot be embedded as text goes in a folder beside the script."""

    def __init__(self, path: Path, root: Path) -> None:
        self.lines: list[str] = []
        self.beside: dict[Path, Path] = {}
        """For each file to put beside the script, the one to copy."""
        self._folder = path.with_suffix(".data")
        self._root = root
        self._sections: dict[str, bytes] = {}

    def from_root(self, path: Path) -> str:
        """An argument that names this file wherever the project is."""
        written = quote(f"./{os.path.relpath(path, self._root)}")
        return written.replace("./", "${root}/", 1)

    def add_input(self, name: str, source: Path) -> None:
        if not self._embed(name, source, exact=True):
            if parent := os.path.dirname(name):
                self.lines += [f"exec mkdir -p {quote(f'./{parent}')}"]
            self.lines += [
                f"exec cp {self._put_beside(f'input/{name}', source)} {quote(f'./{name}')}"
            ]
        if os.access(source, os.X_OK):
            self.lines += [f"exec chmod +x {quote(f'./{name}')}"]

    def check_stream(self, stream: str, source: Path) -> None:
        if not source.stat().st_size:
            self.lines.append(f"{stream} equals ''")
        elif self._embed(wanted := f"{_WANTED}/{stream}", source):
            self.lines.append(f"{stream} equals file {wanted}")
        else:
            path = self._put_beside(stream, source)
            self.lines.append(f"{stream} equals file {path[1:-1] if path[0] == chr(34) else path}")

    def check_file(self, name: str, source: Path) -> None:
        if "'" not in name and self._embed(wanted := f"{_WANTED}/files/{name}", source):
            self.lines.append(f"file {_subject(name)} equals file {wanted.replace('$', '$$')}")
        else:
            self.lines.append(
                f"compare {quote(name)} {self._put_beside(f'files/{name}', source)} type=binary"
            )

    def check_presence(self, name: str, *, exists: bool) -> None:
        self.lines.append(f"file {_subject(name)} {'exists' if exists else 'not exists'}")

    def __bytes__(self) -> bytes:
        for line in self.lines:
            if re.search(r"[\n\r\ud800-\udfff]", line):
                raise SymtestError(
                    f"a script's line is one line of UTF-8, so it cannot say {line!r}"
                )
        files = [b"-- %s --\n%s" % (name.encode(), data) for name, data in self._sections.items()]
        return "\n".join([*self.lines, *[""] * (2 if files else 1)]).encode() + b"".join(files)

    def _embed(self, name: str, source: Path, *, exact: bool = False) -> bool:
        if (
            source.stat().st_size > EMBEDDED_BYTES
            or name.endswith(".txtar")
            or name in SETTINGS_FILES
            or name != name.strip()
        ):
            return False
        data = source.read_bytes()
        unended = data[-1:] not in (b"", b"\n")
        is_text = b"\0" not in data and data.decode(errors="replace").encode() == data
        if not is_text or holds_marker(data) or (exact and unended) or not name.isprintable():
            return False
        self._sections[name] = data + b"\n" * unended
        return True

    def _put_beside(self, name: str, source: Path) -> str:
        self.beside[self._folder / name] = source
        return self.from_root(self._folder / name)


def _subject(name: str) -> str:
    text = name.replace("$", "$$")
    return text if re.fullmatch(r"[\w./$-]+", text) else f"'{text}'"

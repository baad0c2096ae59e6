"""The text of a recorded test."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from symtest import SymtestError
from symtest_edit import Writer

from .archive import SETTINGS_FILES, holds_marker
from .words import quote, unwrap

_EMBEDDED_BYTES = 2**20
_WANTED = ".want"
"""A hidden folder, so that the command sees the same files as when it was recorded."""


class ScriptWriter(Writer):
    """What cannot be embedded as text goes in a folder beside the script."""

    def __init__(self, path: Path, root: Path) -> None:
        self._lines: list[str] = []
        self._beside: dict[Path, Path] = {}
        self._folder = path.with_suffix(".data")
        self._root = root
        self._sections: dict[str, bytes] = {}

    def _from_root(self, path: Path) -> str:
        """An argument that names this file wherever the project is."""
        written = quote(f"./{os.path.relpath(path, self._root)}")
        return written.replace("./", "${root}/", 1)

    def add_input(self, name: str, source: Path) -> None:
        if not self._embed(name, source, exact=True):
            if parent := os.path.dirname(name):
                self._lines += [f"exec mkdir -p {quote(f'./{parent}')}"]
            self._lines += [
                f"exec cp {self._put_beside(f'input/{name}', source)} {quote(f'./{name}')}"
            ]
        if os.access(source, os.X_OK):
            self._lines += [f"exec chmod +x {quote(f'./{name}')}"]

    def add_command(self, program: str | Path, args: Iterable[str], exit_code: int) -> None:
        written = self._from_root(program) if isinstance(program, Path) else quote(program)
        self._lines.append(" ".join(["exec", written, *map(quote, args)]))
        self._lines.append(f"return code == {exit_code}")

    def filter(self, name: str) -> None:
        if f"filter {name}" not in self._lines:
            self._lines.append(f"filter {name}")

    def check_stream(self, stream: str, source: Path) -> None:
        if not source.stat().st_size:
            self._lines.append(f"{stream} equals ''")
        elif self._embed(wanted := f"{_WANTED}/{stream}", source):
            self._lines.append(f"{stream} equals file {wanted}")
        else:
            path = unwrap(self._put_beside(stream, source), '"')
            self._lines.append(f"{stream} equals file {path}")

    def check_file(self, name: str, source: Path) -> None:
        if "'" not in name and self._embed(wanted := f"{_WANTED}/files/{name}", source):
            self._lines.append(f"file {_subject(name)} equals file {wanted.replace('$', '$$')}")
        else:
            self._lines.append(
                f"compare {quote(name)} {self._put_beside(f'files/{name}', source)} type=binary"
            )

    def check_presence(self, name: str, *, exists: bool) -> None:
        self._lines.append(f"file {_subject(name)} {'exists' if exists else 'not exists'}")

    def finish(self) -> tuple[bytes, dict[Path, Path]]:
        for line in self._lines:
            if re.search(r"[\n\r\ud800-\udfff]", line):
                raise SymtestError(
                    f"a script's line is one line of UTF-8, so it cannot say {line!r}"
                )
        files = [b"-- %s --\n%s" % (name.encode(), data) for name, data in self._sections.items()]
        script = "".join(f"{line}\n" for line in self._lines).encode()
        return b"\n".join([script, b"".join(files)]) if files else script, self._beside

    def _embed(self, name: str, source: Path, *, exact: bool = False) -> bool:
        if (
            source.stat().st_size > _EMBEDDED_BYTES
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
        self._sections[name] = data + b"\n" if unended else data
        return True

    def _put_beside(self, name: str, source: Path) -> str:
        self._beside[self._folder / name] = source
        return self._from_root(self._folder / name)


def _subject(name: str) -> str:
    text = name.replace("$", "$$")
    return text if re.fullmatch(r"[\w./$-]+", text) else f"'{text}'"

"""The text of a recorded test."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from symtest import SymtestError
from symtest_documents import dump_yaml
from symtest_edit import Writer
from symtest_system import programs

from ._doubts import NEAR_MARKER, about_arguments, is_like_a_comment
from .archive import SETTINGS_FILES, holds_marker
from .words import quote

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
        self._command_row = 0
        self._filters: list[str] = []
        """For the next check."""

    def _within_root(self, path: Path) -> str:
        return os.path.relpath(path, self._root).replace(os.sep, "/")

    def _from_root(self, path: Path) -> str:
        """An argument that names this file wherever the project is, if it is on the same drive."""
        if path.drive.lower() != self._root.drive.lower():
            return quote(path.as_posix())
        written = quote(f"./{self._within_root(path)}")
        return written.replace("./", "${root}/", 1)

    def add_settings(self, settings: Mapping[str, Any]) -> bool:
        for key, value in settings.items():
            self._lines.append(f"with {key}: {dump_yaml(value, one_line=True)}")
        self._lines.append("")
        return True

    def _operand(self, name: str, source: Path) -> str:
        """`file PATH` for a stream. The path runs to the end of the line, so it has no quotes."""
        if self._embed(wanted := f"{_WANTED}/{name}", source):
            return f"file {wanted}"
        self._put_beside(name, source)
        return "file ${root}/" + self._within_root(self._folder / name).replace("$", "$$")

    def add_input(self, name: str, source: Path) -> None:
        if not programs.SHELL_IS_POSIX:
            self._add_input_without_commands(name, source)
            return
        if not self._embed(name, source):
            if parent := os.path.dirname(name):
                self._lines += [f"exec mkdir -p {quote(f'./{parent}')}"]
            self._lines += [
                f"exec cp {self._put_beside(f'input/{name}', source)} {quote(f'./{name}')}"
            ]
        if os.access(source, os.X_OK):
            self._lines += [f"exec chmod +x {quote(f'./{name}')}"]

    def _add_input_without_commands(self, name: str, source: Path) -> None:
        """For a system that has no `cp`, and no bit that makes a file a program."""
        if not self._embed(name, source):
            self._put_beside(f"input/{name}", source)
            top = self._within_root(self._folder / "input" / name.partition("/")[0])
            line = f"with inputs: {dump_yaml(['${root}/' + top], one_line=True)}"
            self._lines += [] if line in self._lines else [line]

    def add_command(self, program: str | Path, args: Iterable[str], exit_code: int) -> None:
        written = self._from_root(program) if isinstance(program, Path) else quote(program)
        self._command_row = len(self._lines)
        self._lines.append(" ".join(["exec", written, *map(_argument, args)]))
        self._lines.append(f"return code == {exit_code}")

    def add_stdin(self, source: Path) -> None:
        line = f"stdin {self._operand('stdin', source)}"
        self._lines.insert(self._command_row + 1, line)

    def filter(self, name: str) -> None:
        self._filters.append(name)

    def _check_text(self, line: str) -> None:
        if self._filters:
            self._lines += [f"filter {' | '.join(self._filters)}", line, "filter off"]
        else:
            self._lines.append(line)
        self._filters = []

    def check_stream(self, stream: str, source: Path) -> None:
        wanted = self._operand(stream, source) if source.stat().st_size else "''"
        self._check_text(f"{stream} equals {wanted}")

    def check_file(self, name: str, source: Path) -> None:
        if "'" not in name and self._embed(wanted := f"{_WANTED}/files/{name}", source):
            self._check_text(f"file {_subject(name)} equals file {wanted.replace('$', '$$')}")
            return
        words = ["compare", quote(name), self._put_beside(f"files/{name}", source)]
        words.append("type=text" if self._filters else "type=binary")
        self._lines.append(" ".join([*words, *(f"filters={each}" for each in self._filters)]))
        self._filters = []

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

    def _embed(self, name: str, source: Path) -> bool:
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
        if not is_text or holds_marker(data) or unended or not name.isprintable():
            return False
        # A warning about the test would fail it.
        above = next(reversed(self._sections), "")
        if NEAR_MARKER.search(data) or is_like_a_comment(name, above):
            return False
        self._sections[name] = data
        return True

    def _put_beside(self, name: str, source: Path) -> str:
        self._beside[self._folder / name] = source
        return self._from_root(self._folder / name)


def _argument(text: str) -> str:
    """In quotes also if a reader could take it for a shell's syntax."""
    written = quote(text)
    return '"{}"'.format(written.replace('"', '""')) if about_arguments(written) else written


def _subject(name: str) -> str:
    text = name.replace("$", "$$")
    return text if re.fullmatch(r"[\w./$-]+", text) else f"'{text}'"

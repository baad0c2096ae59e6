"""A script's archive. In an embedded `*.txtar` file, `~~` stands for `--`."""

from typing import Self

from symtest_documents import txtar
from symtest_documents.txtar import MARKER, decode, encode, holds_marker

__all__ = ["MARKER", "SETTINGS_FILES", "Archive", "Section", "decode", "encode", "holds_marker"]

SETTINGS_FILES = ("test-config.yaml", "test-config.json")
"""Embedded files that configure the script."""


class Section(txtar.Section):
    __slots__ = ()

    def _quoted(self, content: bytes) -> bytes:
        return content.replace(b"--", b"~~") if self.name.endswith(".txtar") else content

    def _unquoted(self, data: bytes) -> bytes:
        return data.replace(b"~~", b"--") if self.name.endswith(".txtar") else data


class Archive(txtar.Archive):
    __slots__ = ()
    sections: tuple[Section, ...]

    @classmethod
    def parse(cls, data: bytes, kind: type[txtar.Section] = Section) -> Self:
        return super().parse(data, kind)

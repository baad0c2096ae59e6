"""The txtar format: a script, then files, in one text that is easy to edit and to diff.

A marker is a whole line `-- NAME --`, and starts a file that runs to the next marker. There is no
escaping, so no file can hold a marker, and no text is invalid.
"""

from __future__ import annotations

import re
from typing import NamedTuple

MARKER = re.compile(rb"^-- ([^\n]*) --\r?(?:\n|\Z)", re.MULTILINE)
SETTINGS_FILES = ("test-config.yaml", "test-config.json")
"""Embedded files that configure the script."""
SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
"""What Go trims."""


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def holds_marker(data: bytes) -> bool:
    return any(marker[1].strip() for marker in MARKER.finditer(data))


class Section(NamedTuple):
    name: str
    line: int
    marker: bytes
    start: int
    data: bytes

    @property
    def content(self) -> bytes:
        """As it is extracted."""
        data = self.data.replace(b"~~", b"--") if self.name.endswith(".txtar") else self.data
        return data + b"\n" if data and not data.endswith(b"\n") else data

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.data)

    def holding(self, text: str) -> bytes:
        """Its data with other text between the same leading and trailing white space."""
        old = decode(self.data)
        if self.name.endswith(".txtar"):
            text = text.replace("--", "~~")
        if not (kept := old.strip(SPACE)):
            return encode(f"{text}\n{old}")
        lead = len(old) - len(old.lstrip(SPACE))
        return encode(old[:lead] + text + old[lead + len(kept) :])


class Archive(NamedTuple):
    script: bytes
    sections: tuple[Section, ...]

    @classmethod
    def parse(cls, data: bytes) -> Archive:
        markers = [marker for marker in MARKER.finditer(data) if marker[1].strip()]
        starts = [*(marker.start() for marker in markers), len(data)]
        sections = []
        line = 1 + data.count(b"\n", 0, starts[0])
        for marker, end in zip(markers, starts[1:], strict=True):
            sections.append(
                Section(
                    decode(marker[1].strip()),
                    line,
                    marker[0],
                    marker.end(),
                    data[marker.end() : end],
                )
            )
            line += data.count(b"\n", marker.start(), end)
        return cls(data[: starts[0]], tuple(sections))

    def __bytes__(self) -> bytes:
        return b"".join(
            [self.script, *(section.marker + section.data for section in self.sections)]
        )

"""The txtar format: a script, then files, in one text that is easy to edit and to diff.

A marker is a whole line `-- NAME --`, and starts a file that runs to the next marker. There is no
escaping, so no file can hold a marker, and no text is invalid.
"""

import os
import re
from typing import NamedTuple, Self

from symtest import Baseline, SymtestError

MARKER = re.compile(rb"^-- ([^\n]*) --\r?(?:\n|\Z)", re.MULTILINE)


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def holds_marker(data: bytes) -> bool:
    return any(marker[1].strip() for marker in MARKER.finditer(data))


def check_update(baseline: Baseline, content: bytes) -> None:
    """For `Loader.check_update`."""
    is_last = baseline.span and baseline.span[1] == os.path.getsize(baseline.path)
    if holds_marker(content) or not (is_last or content[-1:] in (b"", b"\n")):
        raise SymtestError("the new text would change the script's other files")


class Section(NamedTuple):
    name: str
    line: int
    marker: bytes
    start: int
    data: bytes
    spec: str = ""
    """The absolute path of its archive, once that is loaded."""
    digest: str = ""

    @property
    def content(self) -> bytes:
        """As it is extracted."""
        data = self._unquoted(self.data)
        return data + b"\n" if data and not data.endswith(b"\n") else data

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.data)

    def holding(self, content: bytes) -> bytes:
        """The data that would be extracted as this content."""
        data = self._quoted(content)
        if holds_marker(data):
            raise SymtestError(f"the text holds a marker line, so {self.name} cannot be updated")
        if self._replace(data=data).content != content:
            raise SymtestError(
                "it cannot be updated: embed it as whole lines of text, or keep it under ${root}"
            )
        # The archive's last line may lack its line end, whether it is data or the marker.
        if self.data[-1:] not in (b"", b"\n") and data[-2:-1] not in (b"", b"\n"):
            return data[:-1]
        return data if self.marker.endswith(b"\n") else b"\n" + data

    def _quoted(self, content: bytes) -> bytes:
        """A dialect may have a way to keep markers in a file."""
        return content

    def _unquoted(self, data: bytes) -> bytes:
        return data


class Archive(NamedTuple):
    script: bytes
    sections: tuple[Section, ...]

    @classmethod
    def parse(cls, data: bytes, kind: type[Section] = Section) -> Self:
        markers = [marker for marker in MARKER.finditer(data) if marker[1].strip()]
        starts = [*(marker.start() for marker in markers), len(data)]
        sections = []
        line = 1 + data.count(b"\n", 0, starts[0])
        for marker, end in zip(markers, starts[1:], strict=True):
            sections.append(
                kind(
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

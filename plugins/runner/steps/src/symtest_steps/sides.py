"""One side of a check: taken, read as its format wants, and filtered."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

from symtest import Context, Failed, SymtestError
from symtest_comparing import Chain
from symtest_flags import Settings
from symtest_system import files

from ._checks import Reading
from ._latest import joined
from ._subjects import Subject

SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
"""Unicode's white space. `str.strip` would also take four control characters."""
_CHUNK = 1 << 20


def read(subject: Subject, reading: Reading, context: Context) -> str:
    """The text of a subject, for an action that uses it and does not check it."""
    return Side(subject.name, subject.files(context), reading, Chain(), context).text()


def takes_any_line_end(reading: Reading, context: Context) -> bool:
    """Where programs end their lines with CRLF, only a test that is exact minds that."""
    asked = Settings.of(context.case).any_line_end
    if asked is None:
        asked = files.LINE_END != "\n" and not reading.exact
    return asked or reading.any_line_end


class Side:
    """It is read only as far as an operator needs, and held whole only if one must."""

    def __init__(
        self,
        name: str,
        source: Sequence[Path] | str,
        reading: Reading,
        filters: Chain,
        context: Context,
        *,
        is_expected: bool = False,
    ) -> None:
        self.name = name
        self._is_expected = is_expected
        self._source = source
        self._reading = reading
        self._filters = filters
        self._context = context
        self._text: str | None = None

    def through(self, filters: Chain) -> "Side":
        return Side(
            self.name,
            self._source,
            self._reading,
            filters,
            self._context,
            is_expected=self._is_expected,
        )

    def read_from(self, copy: Path) -> "Side":
        side = self.through(self._filters)
        side._source = [copy]
        return side

    def text(self) -> str:
        if self._text is None:
            self._text = self._whole()
        return self._text

    def chunks(self) -> Iterator[str]:
        """The same as `text`, in pieces if it need not be held whole."""
        if self._filters or self._reading.trim != "nothing" or isinstance(self._source, str):
            yield self.text()
            return
        for path in self._source:
            with self._open(path) as file:
                while chunk := file.read(_CHUNK):
                    yield chunk

    def original(self) -> Path:
        """One file or folder, as it was before any reading or filter."""
        if isinstance(self._source, str):
            path = self._context.new_path()
            path.write_bytes(self._source.encode(errors="surrogateescape"))
            return path
        return self._source[0] if len(self._source) == 1 else joined(self._source, self._context)

    def file(self, target: Path | None = None, encoding: str = "utf-8") -> Path:
        """The same as `text`, on disk. With nothing to change, that is the original."""
        if self._reading.trim == "nothing":
            return self._filters.file(self.original(), self._context, encoding)
        target = target or self._context.new_path()
        with open(target, "w", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
            lines = self._lines() if self._reading.trim == "lines" else [self.text()]
            file.writelines(f"{line}\n" for line in lines)
        if self._reading.exact and _lacks_last_line_end(self.original()):
            os.truncate(target, max(target.stat().st_size - 1, 0))
        return target

    def _whole(self) -> str:
        if self._reading.trim == "lines":
            return "\n".join(self._lines())
        trims = self._reading.trim == "ends"
        if isinstance(self._source, str):
            text = self._source
        else:
            text = "".join(map(self._read, self._source))
            text = text.strip(SPACE) if trims else text
        if not self._filters:
            return text
        if trims:
            return self._filters.text(text, self._context).strip(SPACE)
        # The last line end does not start another line for the filters to see.
        body = text.removesuffix("\n")
        return self._filters.text(body, self._context) + text[len(body) :]

    def _lines(self) -> Iterator[str]:
        exact = self._reading.exact
        with self._open(self.original(), "utf-8" if exact else "utf-8-sig") as file:
            lines = (line.removesuffix("\n") for line in file) if exact else map(str.strip, file)
            yield from self._filters.lines(lines, self._context, self._reading.notes)

    def _read(self, path: Path) -> str:
        limit = self._reading.limit_mib
        with self._open(path) as file:
            if os.fstat(file.fileno()).st_size <= limit << 20:
                text = file.read((limit << 20) + 1)
                if len(text) <= limit << 20:
                    return text
        raise SymtestError(
            f"{self.name} is over {limit} MiB, the most that this check can hold;"
            " use a comparator for it"
        )

    @property
    def encoding(self) -> str:
        is_converted = Settings.of(self._context.case).output_encoding
        return "utf-8" if is_converted else self._reading.encoding

    def _open(self, path: Path, encoding: str | None = None) -> TextIO:
        encoding = encoding or self.encoding
        newline = None if takes_any_line_end(self._reading, self._context) else "\n"
        try:
            return open(path, encoding=encoding, errors=self._reading.errors, newline=newline)
        except OSError as error:
            message = f"cannot read {self.name}: {error.strerror}"
            raise Failed(message, fault=self._is_expected) from None


def _lacks_last_line_end(path: Path) -> bool:
    with open(path, "rb") as file:
        file.seek(max(path.stat().st_size - 1, 0))
        return file.read(1) not in (b"", b"\n")

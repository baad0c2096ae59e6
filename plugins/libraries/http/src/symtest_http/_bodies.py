"""A body as its headers describe it: compressed or not, and in some charset."""

import codecs
import io
from typing import NamedTuple

from symtest import Context, SymtestError

from ._headers import Headers, codings, values

MAX_CODINGS = 5


class Body(NamedTuple):
    name: str
    """As a message calls it."""
    data: bytes
    """As it was sent, less the framing of chunks."""
    headers: Headers
    limit: int

    def content(self) -> bytes:
        """With every coding undone. Raises SymtestError, naming the coding, if one cannot be."""
        import zlib

        data, applied = self.data, _compressions(self.headers)
        if not data:
            return data  # An answer to HEAD, or a 304, has the headers of a body that it lacks.
        if len(applied) > MAX_CODINGS:
            raise SymtestError(f"{self.name} has over {MAX_CODINGS} codings: {', '.join(applied)}")
        for coding in reversed(applied):
            if coding not in _DECODERS:
                raise SymtestError(
                    f"{self.name} has the coding {coding}, and only gzip and deflate can be read"
                )
            try:
                data = _DECODERS[coding](data, self.limit + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise SymtestError(f"{self.name} is not valid {coding}: {error}") from None
            if len(data) > self.limit:
                raise SymtestError(
                    f"{self.name} is over {self.limit >> 20} MiB once its {coding} is undone"
                )
        return data

    def text(self) -> bytes:
        """The content in UTF-8, which is how checks read it."""
        content = self.content()
        if not (charset := _foreign_charset(self.headers)):
            return content
        try:
            return content.decode(charset).encode()
        except LookupError:
            if content.isascii() and b"\0" not in content:
                return content
            raise SymtestError(f"{self.name} has the unknown charset {charset}") from None
        except ValueError as error:
            raise SymtestError(f"{self.name} is not valid {charset}: {error}") from None

    def glimpse(self, size: int) -> bytes:
        """Its start, for a report."""
        try:
            return self.text()[:size]
        except SymtestError as error:
            return f"({error})".encode(errors="replace")

    def emit(self, context: Context, command: str, exit_code: int = 0) -> None:
        """Offer the text as an action's output."""
        try:
            text = self.text()
        except SymtestError as error:
            if _output_may_be_read(context):
                raise
            context.emit(command, b"", str(error).encode(errors="replace"), exit_code)
        else:
            context.emit(command, text, exit_code=exit_code)


def is_plain(headers: Headers) -> bool:
    """Whether a body under these headers is neither compressed nor in a charset but UTF-8."""
    return not _compressions(headers) and not _foreign_charset(headers)


def in_charset(text: str, headers: Headers) -> bytes:
    """Text that a spec gives for a body, in the charset that the headers declare."""
    charset = _foreign_charset(headers) or "utf-8"
    try:
        return text.encode(charset, "surrogateescape")
    except LookupError:
        return text.encode(errors="surrogateescape")
    except ValueError as error:
        raise SymtestError(f"the body cannot be written in {charset}: {error}") from None


def _compressions(headers: Headers) -> list[str]:
    transfer = codings(headers, "Transfer-Encoding")
    if transfer[-1:] == ["chunked"]:
        transfer.pop()
    return codings(headers, "Content-Encoding") + transfer


def _foreign_charset(headers: Headers) -> str | None:
    """The declared charset, unless its bytes can be read as they are."""
    declared = [each for each in values(headers, "Content-Type") if "charset" in each.lower()]
    if not declared:
        return None
    from email.message import Message

    message = Message()
    message["Content-Type"] = declared[-1]
    charset = message.get_content_charset("")
    try:
        is_native = codecs.lookup(charset).name in ("utf-8", "ascii")
    except (LookupError, ValueError):
        is_native = charset in ("", "binary")
    return None if is_native else charset


def _gunzip(data: bytes, most: int) -> bytes:
    import gzip

    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        return file.read(most)


def _inflate(data: bytes, most: int) -> bytes:
    import zlib

    stream = zlib.decompressobj()
    try:
        content = stream.decompress(data, most)
    except zlib.error:
        # Some senders leave out the zlib wrapper (RFC 9110, 8.4.1.2).
        stream = zlib.decompressobj(-zlib.MAX_WBITS)
        content = stream.decompress(data, most)
    if len(content) < most and not stream.eof:
        raise EOFError("it is cut short")
    if stream.unused_data:
        raise zlib.error("other bytes follow its end")
    return content


_DECODERS = {"gzip": _gunzip, "x-gzip": _gunzip, "deflate": _inflate}


def _output_may_be_read(context: Context) -> bool:
    """False only if the rest of the test is HTTP actions and checks of exit codes."""
    calls = [call for step in context.case.steps for call in step.calls]
    if context.call not in calls:
        return True
    return any(
        call.action not in ("http", "server") and call.check != "return_code"
        for call in calls[calls.index(context.call) + 1 :]
    )

"""How cram writes output down. Lines keep their indent here, since its patterns begin with it."""

import codecs
import fnmatch
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from symtest import Context

_ESCAPED, _REGEX, _GLOB, _UNENDED = " (esc)", " (re)", " (glob)", " (no-eol)"
_UNPRINTABLE = re.compile(rb"[^ -~]")
_ESCAPE = re.compile(rb"\\([0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}|[\\'\"abfnrtv])")
_GLOB_QUOTING = re.compile(r"\\([*?\\])|(\[)")


class CramNotation(NamedTuple):
    margin: str

    def holds(self, written: Sequence[str], output: bytes, code: int, context: Context) -> bool:
        seen = self._rendered(output, code)
        if len(seen) != len(written):
            return False
        pairs = [pair for pair in zip(written, seen, strict=True) if pair[0] != pair[1]]
        if not all(_matcher(wanted, context)(line) for wanted, line in pairs):
            return False
        for wanted, line in pairs:
            _warn_of_a_loose_alternative(wanted, line, context)
        if code and "[" not in written[-1] and written[-1].endswith((_REGEX, _GLOB)):
            context.warn(f"a pattern for output has matched the exit code [{code}] instead")
        return True

    def updated(
        self, written: Sequence[str], output: bytes, code: int, context: Context
    ) -> list[str]:
        from symtest_comparing.alignment import LinePattern, align

        @cache
        def pattern(line: str) -> LinePattern:
            return LinePattern(line, _matcher(line, context))

        prose = [line for line in written if not line.startswith(self.margin)]
        wanted = [line for line in written if line.startswith(self.margin)]
        seen, lines = self._rendered(output, code), []
        for step in align([*map(pattern, wanted)], seen):
            if step.holds and step.item is not None:
                lines.append(wanted[step.item])
            else:
                lines += (self._as_output(seen[at]) for at in step.lines)
        return lines + prose

    def objection(self, written: Sequence[str], lines: Sequence[str]) -> str | None:
        return None

    def hint(self, written: Sequence[str]) -> str | None:
        if not all(line.startswith(self.margin) for line in written):
            return "a line that is not indented, even an empty one, ends the output"
        for line in written:
            if line.endswith(_REGEX):
                if error := _fault(line.removesuffix(_REGEX)):
                    return f"invalid regex {line.strip()!r}: {error}"
                if line.startswith(f"{self.margin}^"):
                    return "a regex begins at the indent, so ^ never matches; leave it out"
        return None

    def _rendered(self, output: bytes, code: int) -> list[str]:
        lines = [self.margin + _spelt(line) for line in output.splitlines(keepends=True)]
        return [*lines, f"{self.margin}[{code}]"] if code else lines

    def _as_output(self, line: str) -> str:
        """One that starts like a command must not become one."""
        text = line.removeprefix(self.margin)
        if not text.startswith(("$ ", "> ")):
            return line
        rest = text[1:] if text.endswith(_ESCAPED) else text[1:].replace("\\", "\\\\") + _ESCAPED
        return f"{self.margin}\\x{ord(text[0]):02x}{rest}"


def _spelt(line: bytes) -> str:
    text = line[:-1] if line.endswith(b"\n") else line + _UNENDED.encode()
    if _UNPRINTABLE.search(text):
        return text.decode("latin-1").encode("unicode_escape").decode() + _ESCAPED
    return text.decode()


def _matcher(wanted: str, context: Context) -> Callable[[str], bool]:
    """Any line is first tried as text."""
    meant = _unescaped(wanted)

    def matches(line: str) -> bool:
        if line == wanted or meant in (line.encode(), _unescaped(line)):
            return True
        if wanted.endswith(_GLOB):
            return fnmatch.fnmatchcase(line, _as_fnmatch(wanted.removesuffix(_GLOB)))
        return wanted.endswith(_REGEX) and _starts(
            rf"{wanted.removesuffix(_REGEX)}\Z", line, context
        )

    return matches


def _unescaped(line: str) -> bytes:
    data = line.encode(errors="surrogateescape")
    if not line.endswith(_ESCAPED):
        return data
    return _ESCAPE.sub(
        lambda escape: codecs.decode(escape[0], "unicode_escape").encode("latin-1"),
        data[: -len(_ESCAPED)],
    )


def _as_fnmatch(glob: str) -> str:
    """Only `*` and `?` are special, and a backslash quotes them and itself."""
    return _GLOB_QUOTING.sub(lambda quoted: f"[{quoted[1] or quoted[2]}]", glob)


def _fault(pattern: str) -> str | None:
    from symtest_deadlines import Regex

    try:
        Regex(pattern)
    except re.error as error:
        return error.msg
    return None


def _starts(pattern: str, line: str, context: Context) -> bool:
    from symtest_deadlines import Regex

    return not _fault(pattern) and Regex(rf"\A(?:{pattern})").found_in(line, context)


def _warn_of_a_loose_alternative(wanted: str, line: str, context: Context) -> None:
    """cram ties only the last alternative of `a|b` to the end of the line."""
    is_regex = wanted.endswith(_REGEX) and _unescaped(line) != _unescaped(wanted)
    pattern = wanted.removesuffix(_REGEX)
    if is_regex and "|" in pattern and not _starts(rf"(?:{pattern})\Z", line, context):
        context.warn(
            f"{wanted.strip()!r} matches only the start of its line;"
            " put the alternatives in parentheses"
        )

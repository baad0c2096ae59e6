"""Whether two sides are related as a check asks."""

import codecs
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from symtest import Comparison, Context, Failed, Spelling, SymtestError
from symtest_comparing import Chain

from ._checks import Check, Operator
from ._subjects import File, Stream
from .sides import Side

_RECENT_CHARACTERS = 20_000
_SAMPLE_BYTES = 1 << 24
_LINE_ENDS = "only the line ends differ: CRLF against LF"
_ONLY_THE_MARK = "only a byte order mark differs, and perhaps the line ends"
_MARK = "\ufeff"


class Verdict(NamedTuple):
    holds: bool
    diff: str = ""
    note: str = ""
    """A hint for the message of a failure."""


def _equals(check: Check, expected: Side, actual: Side, context: Context) -> Verdict:
    wanted, seen = expected.text(), actual.text()
    if wanted and _may_lack_last_line_end(check):
        seen = seen if wanted == seen else seen.removesuffix("\n")
    if wanted == seen or check.negated:
        return Verdict(wanted == seen)
    from symtest_comparing.diff import diff_lines, diff_texts

    only_line_ends = wanted.replace("\r", "") == seen.replace("\r", "")
    note = _LINE_ENDS if only_line_ends else ""
    if check.reading.exact and isinstance(check.expected, File):
        lines = (re.findall(r".*\n|.+", text) for text in (wanted, seen))
        return Verdict(False, diff_lines(*lines).diff, note)
    return Verdict(False, diff_texts(wanted, seen), note)


def _may_lack_last_line_end(check: Check) -> bool:
    return check.reading.exact and not isinstance(check.expected, File)


def _contains(check: Check, expected: Side, actual: Side, context: Context) -> Verdict:
    if not (needle := _sought(check, expected)):
        return Verdict(check.empty_is_anywhere or not actual.text())
    overlap = recent = ""
    for chunk in actual.chunks():
        if needle in (window := overlap + chunk):
            return Verdict(True)
        overlap = window[max(len(window) - len(needle) + 1, 0) :]
        recent = recent[-_RECENT_CHARACTERS:] + chunk[-_RECENT_CHARACTERS:]
    _warn_of_another_encoding(check, needle, actual, context)
    # There is no warning if the sought text itself holds a CR or a NUL.
    is_about_text = check.negated and not re.search(r"\0|\r(?!\n.)", needle)
    if is_about_text and _loosely(needle) in _loosely(actual.text()):
        context.warn(f"{actual.name} does hold that text, with other line ends or as UTF-16")
    elif check.negated and _is_a_files_line(check, needle) and needle[:-1] in actual.text():
        context.warn(f"{actual.name} does hold that text, but without the file's last line end")
    if check.negated or not isinstance(check.subject, Stream):
        return Verdict(False)
    return Verdict(False, _nearest(needle, recent))


def _warn_of_another_encoding(check: Check, sought: str, actual: Side, context: Context) -> None:
    """For text that was not found. If it is not ASCII, the reason may be how it was read."""
    if sought.isascii() or (actual.encoding == "utf-8" and not check.negated):
        return
    with open(actual.original(), "rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)  # It may end within a character.
    except UnicodeDecodeError:
        is_utf8 = False
    else:
        is_utf8 = True
    if not sample.isascii() and is_utf8 != (actual.encoding == "utf-8"):
        context.warn(
            f"{actual.name} is read as {actual.encoding}, but does not look like it, so that text"
            " may be there in another encoding; `output_encoding` says what a command prints"
        )


def _is_a_files_line(check: Check, needle: str) -> bool:
    return isinstance(check.expected, File) and needle.endswith("\n") and bool(needle.strip())


def _loosely(text: str) -> str:
    return text.replace("\0", "").replace("\r\n", "\n")


def _nearest(needle: str, text: str) -> str:
    """A diff of the needle against the lines most like it, near the end of the text."""
    import difflib

    wanted, lines = needle.split("\n"), [line[:500] for line in text.split("\n")[-300:]]
    runs = {"\n".join(lines[start : start + len(wanted)]) for start in range(len(lines))}
    if len(needle) > 2000 or not (close := difflib.get_close_matches(needle, sorted(runs), 1, 0.5)):
        return ""
    rows = ["--- expected", "+++ the closest output"]
    rows += [f"-{line}" for line in wanted]
    rows += [f"+{line}" for line in close[0].split("\n")]
    return "\n".join(rows)


def _matches(check: Check, expected: Side, actual: Side, context: Context) -> Verdict:
    pattern = _sought(check, expected)
    # A byte order mark must not keep `^` from a text that is forbidden.
    text = actual.text().removeprefix(_MARK) if check.negated else actual.text()
    if check.reading.exact and isinstance(check.expected, File):
        pattern = pattern.removesuffix("\n").removesuffix("\r")  # A regex is a line, not a text.
    if not check.search and "${" in pattern:
        # As a regex that could never match, so it is free to mean a variable.
        values = {**context.constants, **context.variables}
        pattern = Spelling().fill(pattern, {name: re.escape(each) for name, each in values.items()})
    found = _is_found(pattern, text, check, context)
    if not found:
        _warn_of_another_encoding(check, pattern, actual, context)
    may_miss_a_line = check.negated and not found and re.search(r"(?<!\[)\^|\$", pattern)
    if may_miss_a_line and _is_found(f"(?m){pattern}", text, check, context):
        context.warn(
            f"a line of {actual.name} does match, but ^ and $ are the ends of the whole text;"
            r" start the regex with (?m), or write \A for ^"
        )
    elif may_miss_a_line and _is_found_without_returns(pattern, text, check, context):
        context.warn(
            f"a line of {actual.name} does match but for its CR; write \\r?$, or set `any_line_end`"
        )
    return Verdict(found)


def _is_found_without_returns(pattern: str, text: str, check: Check, context: Context) -> bool:
    """A regex that names a line end is about just that."""
    if "\r\n" not in text or re.search(r"\\[rn]", pattern):
        return False
    return _is_found(f"(?m){pattern}", text.replace("\r\n", "\n"), check, context)


def _is_found(pattern: str, text: str, check: Check, context: Context) -> bool:
    if search := check.search:
        # Unlike Python's, its `$` may not match before the last line end.
        texts = {text, text.removesuffix("\n")} if check.reading.exact else {text}
        return any(search(pattern, each) is not None for each in texts)
    from symtest_deadlines import Regex

    return Regex(pattern).found_in(text, context)


def _sought(check: Check, expected: Side) -> str:
    """The byte order mark that an editor put in a file is not meant to be sought."""
    text = expected.text()
    return text.removeprefix(_MARK) if isinstance(check.expected, File) else text


def _has_line(check: Check, expected: Side, actual: Side, context: Context) -> Verdict:
    lines = text.removesuffix("\n").split("\n") if (text := actual.text()) else []
    return Verdict(
        expected.text().removesuffix("\n") in lines, note="" if lines else "it is absent"
    )


def _equals_json(check: Check, expected: Side, actual: Side, context: Context) -> Verdict:
    from symtest_comparing import Request

    def compared(baseline: Path, other: Path) -> Comparison:
        return Request.of(baseline, other, {"type": "json"}, context, other).run(context)

    old, new = context.new_path(), context.new_path()
    for path, side in ((old, expected), (new, actual)):
        path.write_bytes(side.text().encode(errors="surrogateescape"))
    try:
        context.comparison = compared(old, new)
    except SymtestError as error:
        message = str(error).replace(str(old), "the operand").replace(str(new), "the subject")
        try:
            compared(old, old)
        except SymtestError:
            raise Failed(message, fault=True) from None  # The operand is wrong, not the result.
        raise Failed(message) from None
    return Verdict(context.comparison.identical)


def _fits_pattern(check: Check, expected: Side, actual: Side, context: Context) -> Verdict:
    from .patterns import pattern_of

    written, text = (side.through(Chain()).text() for side in (expected, actual))
    pattern = pattern_of(check, written, text, context)
    pattern.warn_if_idle()
    if pattern.matches:
        return Verdict(True)
    plain = pattern
    if (sides := (_plain(written), _plain(text))) != (written, text):
        plain = pattern_of(check, *sides, context)
    marks_differ = written.startswith(_MARK) != text.startswith(_MARK)
    if not check.negated:
        note = _ONLY_THE_MARK if marks_differ else _LINE_ENDS
        return Verdict(False, pattern.compare().diff, note if plain.matches else "")
    if plain.matches:
        cause = "but for a byte order mark" if marks_differ else "with other line ends"
        context.warn(f"{actual.name} does match that pattern, {cause}")
    elif not isinstance(check.expected, File) and plain.matches_some_lines:
        context.warn(
            f"a line of {actual.name} does match that pattern, but a pattern covers the whole text;"
            " use `not contains` or `not regex`"
        )
    return Verdict(False)


def _plain(text: str) -> str:
    return re.sub(r"\r+\n?", "\n", text.removeprefix(_MARK))


OF_TEXT: dict[Operator, Callable[[Check, Side, Side, Context], Verdict]] = {
    "equals": _equals,
    "contains": _contains,
    "matches": _matches,
    "fits pattern": _fits_pattern,
    "has line": _has_line,
    "equals json": _equals_json,
}

"""Legal lines that a reader who thinks of a shell, or of SQL, would take for something else."""

import re
from collections.abc import Collection, Iterator

from symtest_steps import File, Text, shell_operator_warning

from . import words
from .archive import Archive, Section, encode

NEAR_MARKER = re.compile(rb"(?m)^-- [\w./-]+ --[ \t]+\r?$")
"""It would start a file but for the spaces after it."""
_TRAILING_COMMENT = "a comment needs a line of its own, so the text from # on is"
_DASH_COMMENTS = (".sql", ".lua", ".hs", ".ada", ".vhd")


def about_arguments(line: str) -> str | None:
    bare = words.unquoted(line)
    if "#" in bare:
        return f'{_TRAILING_COMMENT} passed on; write "#" if that is meant'
    if any(word.startswith("'") and word.count("'") % 2 for word in bare):
        return "single quotes are plain characters, so they do not join words; use double quotes"
    return shell_operator_warning(bare, '"')


def about_braces(line: str, variables: Collection[str]) -> str | None:
    """A line that forbids `{n}`, as a case file would spell it, cannot fail."""
    if re.search(r"(^|\s)not\s", line):
        for name in re.findall(r"(?<!\$)\{(\w+)\}", line):
            if name in variables:
                return f"{{{name}}} is plain text in a script; the variable is ${{{name}}}"
    return None


def about_operand(written: str, operand: File | Text) -> str:
    if isinstance(operand, File) or operand.text != written:
        return ""
    cure = "put the operand in single quotes if that is meant"
    if re.fullmatch(r'"[^"]*"', written):
        return f"the double quotes are part of the operand; drop them, or {cure}"
    if re.search(r"\s#(\s|$)", written):
        return f"{_TRAILING_COMMENT} part of the operand; {cure}"
    return ""


def markers_like_comments(archive: Archive) -> Iterator[Section]:
    """Those that cut a file short, and start one that the script never names."""
    for above, section in zip(archive.sections, archive.sections[1:], strict=False):
        if (
            is_like_a_comment(section.name, above.name)
            and encode(section.name) not in archive.script
        ):
            yield section


def is_like_a_comment(name: str, above: str) -> bool:
    """For the marker of a file, given the name of the file above it."""
    is_phrase = " " in name or above.lower().endswith(_DASH_COMMENTS)
    return is_phrase and not re.search(r"\.\w+$|\w/\w", name)

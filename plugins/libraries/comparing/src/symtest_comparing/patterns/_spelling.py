"""How a pattern is written.

[..]                    anything within a line
...                     as a whole line, any lines
${name}                 a variable, whose value is plain text
$${                     the text ${
${[..]}, ${...}, ${$}   the text between the braces, and so is ${>}
"""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from symtest import Context, PluginError, unknown
from symtest_flags import OwnVariables

WILDCARD = "[..]"
GAP = "..."
DOLLAR = "${$}"
_TOKEN = re.compile(
    r"""
      \[\.\.\]
    | \$ (?P<opening> \$\{ )
    | \$\{ (?P<quoted> \[\.\.\] | \.\.\. | \$ | > ) \}
    | \$\{ (?P<name> [A-Za-z_][\w-]* (?:\.[\w.-]+)? ) \}    # ${n} or ${db.port}, not ${n:-1}
    """,
    re.VERBOSE | re.ASCII,
)
_AROUND_A_GAP = re.compile(r"[\s\ufeff]*\.\.\.\s*")


class Hole(NamedTuple):
    """A variable, or with no value a wildcard."""

    written: str
    value: str | None = None


ANYTHING = Hole(WILDCARD)
Part = str | Hole


def is_gap(line: str) -> bool:
    return line in (GAP, f"{GAP}\r")


def has_holes(line: str) -> bool:
    """Whether a pattern's line means something other than its own text."""
    return bool(_TOKEN.search(line))


class Speller:
    """Reads and writes lines with one test's variables. If `lenient`, another name is text."""

    def __init__(self, context: Context, *, lenient: bool = False) -> None:
        self._lenient = lenient
        own = context.case.trait(OwnVariables) or OwnVariables({})
        work = str(context.folder)
        self._values = dict(
            ChainMap(context.variables, {**context.constants}, {**own.values}, {"work": work})
        )
        self._work = Hole("${work}", work)
        # The folder by itself or with names below it, but not /tmp/a in /tmp/ab or /var/tmp/a.
        self._as_path = re.compile(rf"(?<![\w.~]){re.escape(work)}(?![\w-]|\.\w)")
        self._knows_work = self._values["work"] == work and len(work) > 1

    def all_values(self) -> str:
        return "".join(map(str, self._values.values()))

    def parse(self, line: str) -> list[Part]:
        """Text and holes by turns, with text at both ends."""
        parts: list[Part] = []
        text, position = [], 0
        for token in _TOKEN.finditer(line):
            text.append(line[position : token.start()])
            position = token.end()
            if literal := token["opening"] or token["quoted"]:
                text.append(literal)
            elif self._is_text(token):
                text.append(token[0])
            else:
                parts += "".join(text), self._variable(token["name"]) if token["name"] else ANYTHING
                text = []
        return [*parts, "".join(text) + line[position:]]

    def _is_text(self, token: re.Match[str]) -> bool:
        return self._lenient and bool(token["name"]) and token["name"] not in self._values

    def _quoted(self, text: str) -> str:
        if self._lenient and all(map(self._is_text, _TOKEN.finditer(text))):
            return text
        return text.replace("${", "$${")

    def _variable(self, name: str) -> Hole:
        written = f"${{{name}}}"
        if name not in self._values:
            # Not a plain SymtestError, which `expected_failure` would excuse.
            cure = f"for the text itself, write ${written}"
            raise PluginError(f"{unknown('variable', name, self._values)} ({cure})")
        return Hole(written, str(self._values[name]))

    def write(self, parts: Iterable[Part]) -> str:
        """A line that means just these parts. The working folder becomes `${work}`."""
        pieces = [""]
        for part in parts:
            for each in self._with_holes(part) if isinstance(part, str) else [part]:
                if isinstance(each, str):
                    pieces.append(self._quoted(each))
                    continue
                if each.written.startswith("$"):
                    text = pieces[-1].rstrip("$")
                    pieces[-1] = text + DOLLAR * (len(pieces[-1]) - len(text))
                pieces.append(each.written)
        line = "".join(pieces)
        # What is around it may be trimmed before the line is read again.
        return line.replace(GAP, f"${{{GAP}}}") if _AROUND_A_GAP.fullmatch(line) else line

    def _with_holes(self, text: str) -> list[Part]:
        has_work = self._knows_work and str(self._work.value) in text
        parts: list[Part] = []
        for piece in self._as_path.split(text) if has_work else [text]:
            parts += *between(piece.split(WILDCARD), Hole(f"${{{WILDCARD}}}", WILDCARD)), self._work
        return parts[:-1]


def between(texts: Sequence[str], hole: Hole) -> list[Part]:
    return [part for text in texts for part in (hole, text)][1:]


def matcher(texts: Sequence[str]) -> Callable[[str], bool]:
    """For a line with anything between these texts. The first place of each is as good as any."""
    if len(texts) == 1:
        return texts[0].__eq__
    first, *middle, last = texts
    least, returns = sum(map(len, texts)), "".join(texts).count("\r")

    def matches(line: str) -> bool:
        if not line.startswith(first) or not line.endswith(last) or len(line) < least:
            return False
        if line.count("\r") != returns:
            return False  # A CR ends a line, so no wildcard takes one.
        position, end = len(first), len(line) - len(last)
        for text in middle:
            if (position := line.find(text, position, end)) < 0:
                return False
            position += len(text)
        return True

    return matches

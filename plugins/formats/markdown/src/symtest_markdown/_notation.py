"""How a page writes output down: a pattern, and then `[N]` if the exit code is not 0."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from symtest import Context

if TYPE_CHECKING:
    from symtest_comparing.patterns import Pattern

_CODE = re.compile(r"\[(-?[0-9]{1,3})\]\s*")


def is_prompt(line: str, sign: str) -> bool:
    """An editor may have taken the space from a line that has nothing else."""
    return line == sign or line.startswith(f"{sign} ")


class MarkdownNotation(NamedTuple):
    fence: str

    def holds(self, written: Sequence[str], output: bytes, code: int, context: Context) -> bool:
        wanted, stated = _apart(written)
        if _number(stated) != code:
            return False
        seen = _lines(output)
        return wanted == seen or _pattern(wanted, seen, context).matches

    def updated(
        self, written: Sequence[str], output: bytes, code: int, context: Context
    ) -> list[str]:
        lines, stated = _apart(written)
        if not (pattern := _pattern(lines, _lines(output), context)).matches:
            lines = pattern.updated().split("\n")[:-1]
        # Output must not read as a command, as more of one, or as an exit code.
        lines = ["${$}" + line[1:] if is_prompt(line, "$") else line for line in lines]
        if lines and is_prompt(lines[0], ">"):
            lines[0] = "${>}" + lines[0][1:]
        if stated and _number(stated) == code:
            return [*lines, stated]
        return [*lines, f"[{code}]"] if code or (lines and _CODE.fullmatch(lines[-1])) else lines

    def objection(self, written: Sequence[str], lines: Sequence[str]) -> str | None:
        wanted, code = (_number(_apart(side)[1]) for side in (written, lines))
        if code != wanted:
            cure = f"end its output with [{code}]" if code else f"remove the [{wanted}]"
            return f"the command exited {code}, not {wanted}; if that is meant, {cure}"
        closing = re.compile(rf"\s*{self.fence}+\s*")
        if any(map(closing.fullmatch, lines)):
            return (
                f"a line of the output would close the block; use a longer fence than {self.fence}"
            )
        if re.search("[\0\ud800-\udfff]", "".join(lines)):
            return "the output holds a NUL, or is not UTF-8"
        return None

    def hint(self, written: Sequence[str]) -> str | None:
        return None


def _apart(written: Sequence[str]) -> tuple[list[str], str | None]:
    """The pattern, and the line with the exit code."""
    if written and _CODE.fullmatch(written[-1]):
        return _trimmed(written[:-1]), written[-1]
    return list(written), None


def _number(stated: str | None) -> int:
    return int(stated.strip()[1:-1]) if stated else 0


def _lines(output: bytes) -> list[str]:
    """A page cannot show which line end a line had, or that it had none."""
    return _trimmed([line.decode(errors="surrogateescape") for line in output.splitlines()])


def _trimmed(lines: Sequence[str]) -> list[str]:
    kept = list(lines)
    while kept and not kept[-1].strip():
        kept.pop()
    return kept


def _pattern(wanted: Sequence[str], seen: Sequence[str], context: Context) -> Pattern:
    from symtest_comparing.patterns import Pattern, Sieve

    written, text = ("".join(f"{line}\n" for line in lines) for lines in (wanted, seen))
    return Pattern(written, text, Sieve(), context, ("the page", "the output"), lenient=True)

"""A text that may hold a secret whose value is not known. Only its own test's result hides it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symtest import Context, Failure, Location, Problem, Result, Session
from symtest_masking import Secrets

from ._showing import shown
from ._walking import Walk

_LEAST = 4
_WORD = re.compile(rf"[^\W_]{{{_LEAST},}}")
_LINE = re.compile(r"^[-+]?([^\r\n]+)", re.MULTILINE)


class Withheld(Secrets):
    """Masks its lines, and each word or part of a word from it that the spec does not have."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.notes: dict[Problem, None] = {}
        self._case = context.case
        self._public: set[str] = set()
        self._lines: set[str] = set()
        self._parts: set[str] = set()

    def add_text(self, text: str, name: str, place: Location) -> None:
        if not text.strip():
            return
        self._public = {word for call in self._case.calls() for word in _WORD.findall(call.text)}
        self._lines.update(line for line in map(str.strip, text.split("\n")) if _WORD.search(line))
        self._parts.update(part for word in {*_WORD.findall(text)} for part in _parts(word))
        note = f"this capture finds no value for the secret {name}, so what it searches is masked"
        self.notes[Problem(note, place)] = None

    def spans(self, text: str) -> list[tuple[int, int]]:
        spans = []
        for line in _LINE.finditer(text):
            if line[0].strip() in self._lines:
                spans.append(line.span())
            elif line[1].strip() in self._lines:  # It follows the sign of a diff's line.
                spans.append(line.span(1))
            else:
                words = _WORD.finditer(text, *line.span())
                spans += (word.span() for word in words if self._has(word[0]))
        return spans

    def held_in(self, text: str) -> str | None:
        return "withheld" if self.spans(text) else None

    def _has(self, word: str) -> bool:
        return word not in self._public and self._parts.issuperset(_parts(word))

    def keep_from(self, result: Result, session: Session) -> Result:
        """The result may be that of a later attempt, which quotes this one's message."""
        walk = Walk(session, self)
        # A known secret goes first, since these masks could cut it into unknown pieces.
        result = replace(shown(result, session), case=result.case)
        failures, notes = walk.masked(result.failures), self.notes if result.failures else {}
        if result.proposals:
            refusal = "no baseline is proposed from a text that may hold a secret"
            failures += (Failure(refusal, failures[0].location, "file_compare"),)
        others = [each for each in result.warnings if each not in notes]
        return replace(
            result,
            failures=failures,
            steps=walk.masked(result.steps),
            superseded=walk.masked(result.superseded),
            attachments=walk.masked(result.attachments),
            warnings=(*walk.masked(others), *notes),
        )


def withheld(context: Context) -> Withheld:
    return context.state(Withheld, lambda: Withheld(context))


def _parts(word: str) -> Iterator[str]:
    return (word[start : start + _LEAST] for start in range(len(word) - _LEAST + 1))

"""Taking the echo of typed text out of what a program prints. Its line end stays."""

import re
from typing import Protocol


class Echo(Protocol):
    is_over: bool
    held: str
    """Text that may yet turn out to be the echo."""
    missed: str
    """What was typed, unless its echo has been found."""

    def remove(self, text: str) -> str: ...


class TerminalEcho:
    """The terminal echoes by itself, so the exact text is sure to come."""

    def __init__(self, typed: str) -> None:
        self._echo = re.sub(r"[\x00-\x08\x0b-\x1f]", lambda key: f"^{chr(ord(key[0]) + 64)}", typed)
        self.is_over = False
        self.held = ""
        self.missed = typed

    def remove(self, text: str) -> str:
        text, self.held = self.held + text, ""
        before, echo, after = text.partition(self._echo)
        if echo:
            self.is_over, self.missed = True, ""
            return before + after
        starts = range(max(len(text) - len(self._echo), 0), len(text) + 1)
        start = next(start for start in starts if self._echo.startswith(text[start:]))
        self.held = text[start:]
        return text[:start]


class ProgramEcho:
    """The program reads single keys, and may draw them, as a line editor does.

    It is an echo if it comes first, and is the typed text up to the end of a line. The editor may
    wrap the line, and draw it again with or without its prompt, so white space is ignored.
    """

    def __init__(self, typed: str, prompt: str) -> None:
        self._start = len(prompt := "".join(prompt.split()))
        self._line = prompt + "".join(typed.split())
        self._places = {self._start}
        """How much of the line the latest drawing may have shown."""
        self.missed = typed
        self.is_over = False
        self.held = ""

    def remove(self, text: str) -> str:
        passed = ""
        for index, character in enumerate(text):
            if not self._may_belong(character):
                self.is_over = True
                held, self.held = self.held, ""
                return passed + held + text[index:]
            begins = not character.isspace() and max(self._places) > self._start
            if self.held or begins:
                self.held += character
            else:
                passed += character
        return passed

    def _may_belong(self, character: str) -> bool:
        is_whole = len(self._line) in self._places
        if not character.isspace():
            self._places = {
                place + 1
                for place in (*self._places, 0, self._start)
                if self._line.startswith(character, place)
            }
        elif character == "\r" and self.held:
            self._places |= {place - 1 for place in self._places}  # A wrap may repeat one.
        if is_whole and self._places and character not in " \t":
            self.missed = self.held = ""
        if character == "\n":
            return bool(self.held and self.missed)
        return bool(self._places)

"""Users' regular expressions. `re` holds the GIL and cannot be interrupted in a thread."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, islice
from typing import Any

from symtest import Cancelled, Context, SymtestError

from . import deadline, inside_deadline

DEFAULT_SECONDS = 60
"""For one text or one batch of lines, outside any deadline."""
_STEPS_IN_PLACE = 30_000_000
"""About a tenth of a second, if the worst case comes true."""
_LINES_IN_PLACE = 256
_LINES_SENT = 8192
_BATCH_CHARACTERS = 1 << 20


class Regex:
    """A pattern of Python's `re`, whose matching ends at the deadline and on cancellation."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        try:
            self._compiled = re.compile(pattern, flags)
        except (OverflowError, RecursionError, ValueError) as error:
            raise re.error(str(error)) from None
        self.pattern = str(pattern)
        self.flags = int(flags)
        self.groups = self._compiled.groups
        self.groupindex = self._compiled.groupindex

    @classmethod
    def of_option(cls, option: str, pattern: str) -> Regex:
        """Raises SymtestError, naming the option, if the pattern is invalid."""
        try:
            return cls(pattern)
        except re.error as error:
            raise SymtestError(f"invalid {option} {pattern!r}: {error}") from None

    def found_in(self, text: str, context: Context) -> bool:
        return self._on_text("search", text, context) is not None

    def fullmatch(self, text: str, context: Context) -> bool:
        return self._on_text("fullmatch", text, context) is not None

    def search(self, text: str, context: Context) -> tuple[str | None, ...] | None:
        """The first match and then each of its groups, or None."""
        if (spans := self._on_text("search", text, context)) is None:
            return None
        return tuple(None if start < 0 else text[start:end] for start, end in spans)

    def count(self, text: str, context: Context) -> int:
        """Of matches that do not overlap."""
        return int(self._on_text("count", text, context))

    def select(self, lines: Iterable[str], context: Context, *, keep: bool = True) -> Iterator[str]:
        """The lines in which the pattern is found, or with `keep=False` the others."""
        from .matcher import select

        return chain.from_iterable(
            select(self._compiled, batch, keep)
            if quick
            else compress(batch, self._ask(context, "mark", batch, keep))
            for batch, quick in self._batches(lines, context)
        )

    def substitute(self, lines: Iterable[str], replacement: str, context: Context) -> Iterator[str]:
        """Each line after `re.sub`. A bad replacement raises re.error at once."""
        from .matcher import substitute

        self.check_replacement(replacement)
        return chain.from_iterable(
            substitute(self._compiled, batch, replacement)
            if quick
            else self._ask(context, "substitute", batch, str(replacement))
            for batch, quick in self._batches(lines, context)
        )

    def check_replacement(self, replacement: str) -> None:
        """Raises re.error unless `substitute` can use it."""
        # A pattern with the same groups, since even an empty text can take this one for ever.
        names = {number: f"?P<{name}>" for name, number in self.groupindex.items()}
        groups = "".join(f"({names.get(number + 1, '')})" for number in range(self.groups))
        try:
            re.sub(groups, replacement, "")
        except IndexError as error:
            raise re.error(str(error)) from None

    def _on_text(self, operation: str, text: str, context: Context) -> Any:
        from .matcher import OPERATIONS

        if self._is_quick(len(text), 1):
            return OPERATIONS[operation](self._compiled, text)
        return self._ask(context, operation, text)

    def _batches(self, lines: Iterable[str], context: Context) -> Iterator[tuple[list[str], bool]]:
        """Each with whether it may be matched in place. The longer the lines, the fewer."""
        rest, size = iter(lines), 4
        while batch := list(islice(rest, size)):
            if context.session.cancelled.is_set():
                raise Cancelled
            characters = len("".join(batch)) + len(batch)
            fitting = _BATCH_CHARACTERS * len(batch) // characters
            # The first test is the cheaper, and enough for a pattern with no repeats.
            as_one_text = self._is_quick(1 << characters.bit_length(), 1)
            if not (quick := as_one_text or self._is_quick(max(map(len, batch)), len(batch))):
                batch += islice(rest, min(fitting, _LINES_SENT, size * 32))
            yield batch, quick
            size = min(size * 4, fitting + 1, _LINES_IN_PLACE)

    def _is_quick(self, length: int, texts: int) -> bool:
        from ._cost import most_steps

        return most_steps(self.pattern, self.flags, length) * texts <= _STEPS_IN_PLACE

    def _ask(self, context: Context, operation: str, subject: str | list[str], *more: Any) -> Any:
        from ._matchers import ask

        seconds = None if inside_deadline() else DEFAULT_SECONDS
        with deadline(context, seconds, f"the regex {self.pattern!r}"):
            return ask(context.session, (operation, self.pattern, self.flags, *more), subject)

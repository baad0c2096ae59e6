"""Text with wildcards. CRLF and CR equal LF except under `strict`, as for plain text."""

from __future__ import annotations

import codecs
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from symtest import Comparator, Comparison, Context, SymtestError
from symtest_comparing import Chain, ExactIfStrict, OpensCompressed, PatternComparator
from symtest_comparing.files import FileOptions
from symtest_comparing.patterns import Pattern
from symtest_documents import display
from symtest_steps import Check, Reading
from symtest_steps.patterns import sieve_of

from ._exactness import MARK, explained

MAX_BYTES = 256 * 2**20


@dataclass(frozen=True, kw_only=True)
class Patterned(PatternComparator, ExactIfStrict, OpensCompressed, Comparator):
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        FileOptions(encoding=self.encoding)  # It refuses an unknown one.

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        return self.compare_through(baseline, actual, Chain(), context)

    def compare_through(
        self, baseline: Path, actual: Path, filters: Chain, context: Context
    ) -> Comparison:
        meet = partial(self._pattern, self._read(baseline), baseline, actual, filters, context)
        pattern = meet(exact=self.is_exact(context))
        pattern.warn_if_idle()
        found = explained(pattern.compare(), lambda: meet(exact=False).compare())
        if found.identical or not filters:
            return found
        note = "positions count the lines that the filters leave"
        return replace(found, summary=f"{found.summary}\n{note}")

    def updated(self, baseline: Path, actual: Path, filters: Chain, context: Context) -> bytes:
        """It keeps the old baseline's byte order mark and kind of line end, unless those count."""
        old = self._read(baseline) if baseline.exists() else ""
        exact = self.is_exact(context)
        new = self._pattern(old, baseline, actual, filters, context, exact=exact).updated()
        if "\r\n" in old and not exact:
            new = new.replace("\n", "\r\n")
        if old.startswith(MARK) and not exact:
            new = MARK + new
        return new.encode(self.encoding, self._errors)

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        return ""  # A wildcard in place of a number is meant, and is no tolerance.

    def _pattern(
        self,
        written: str,
        baseline: Path,
        actual: Path,
        filters: Chain,
        context: Context,
        *,
        exact: bool,
    ) -> Pattern:
        # A format may read its files in a way of its own, as a btest does a transcript.
        check = context.call.request if context.call else None
        reading = check.reading if isinstance(check, Check) else Reading()
        sieve = sieve_of(reading.made_exact() if exact else reading, filters, context)
        texts = written, self._read(actual)
        if not exact:
            texts = _plain(texts[0]), _plain(texts[1])
        return Pattern(*texts, sieve, context, (display(baseline), display(actual)))

    def _read(self, path: Path) -> str:
        if path.stat().st_size > MAX_BYTES:
            raise SymtestError(
                f"{display(path)} is over {MAX_BYTES >> 20} MiB, the most that a pattern can take"
            )
        try:
            return path.read_bytes().decode(self.encoding, self._errors)
        except UnicodeError:
            raise FileOptions(encoding=self.encoding).undecodable(path) from None

    @property
    def _errors(self) -> str:
        """A stray byte may be under a wildcard. Elsewhere it equals only itself."""
        return "surrogateescape" if codecs.lookup(self.encoding).name == "utf-8" else "strict"


def _plain(text: str) -> str:
    return text.removeprefix(MARK).replace("\r\n", "\n").replace("\r", "\n")

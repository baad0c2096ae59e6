"""A check's reading and filters, as a pattern takes them."""

from symtest import Context
from symtest_comparing import Chain
from symtest_comparing.patterns import Pattern, Sieve, Stage

from ._checks import Check, Reading
from ._subjects import File
from .sides import SPACE


def sieve_of(reading: Reading, filters: Chain, context: Context) -> Sieve:
    """It does to lines what a `Side` does."""
    by_line = reading.trim == "lines"
    stages = list(filters.stages(context, reading.notes if by_line else ""))
    if by_line and not reading.exact:
        stages.insert(0, Stage(lambda lines: map(str.strip, lines)))
    margin = SPACE if reading.trim == "ends" else ""
    minds_last_end = reading.exact or reading.trim == "nothing"
    return Sieve(tuple(stages), margin, minds_last_end, minds_mark=reading.exact)


def pattern_of(check: Check, written: str, text: str, context: Context) -> Pattern:
    """For the operator `fits pattern`, given both sides before their filters."""
    sieve = sieve_of(check.reading, Chain.parse(check.filters), context)
    if isinstance(check.expected, File):
        return Pattern(written, text, sieve, context, (check.expected.name, check.subject.name))
    if check.reading.exact and not written.endswith("\n"):
        sieve = sieve._replace(minds_last_end=False)
    return Pattern(written, text, sieve, context, ("the pattern", check.subject.name))

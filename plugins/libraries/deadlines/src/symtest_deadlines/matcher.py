"""What can be done with a pattern, and the matcher: a separate program that does it on request.

It reads marshalled values from its standard input: `(operation, pattern, flags, *arguments)`, and
then a list of lines, or the pieces of one text followed by None. Each value, and each answer, lies
behind an 8-byte length. It starts without `site`, so it imports nothing of symtest.
"""

import marshal
import re
import sys
from collections.abc import Callable, Iterator
from io import BufferedReader
from itertools import filterfalse, repeat
from operator import not_, truth

HEADER_BYTES = 8


def search(pattern: re.Pattern[str], text: str) -> object:
    return match.regs if (match := pattern.search(text)) else None


def fullmatch(pattern: re.Pattern[str], text: str) -> object:
    return match.regs if (match := pattern.fullmatch(text)) else None


def count(pattern: re.Pattern[str], text: str) -> int:
    return sum(1 for _ in pattern.finditer(text))


def select(pattern: re.Pattern[str], lines: list[str], keep: bool) -> Iterator[str]:
    return filter(pattern.search, lines) if keep else filterfalse(pattern.search, lines)


def mark(pattern: re.Pattern[str], lines: list[str], keep: bool) -> bytes:
    """A byte for each line: 1 if `select` would give it, or else 0."""
    return bytes(map(truth if keep else not_, map(pattern.search, lines)))


def substitute(pattern: re.Pattern[str], lines: list[str], replacement: str) -> list[str]:
    return list(map(pattern.sub, repeat(replacement), lines))


OPERATIONS: dict[str, Callable[..., object]] = {
    each.__name__: each for each in (search, fullmatch, count, mark, substitute)
}


def frame(value: object) -> bytes:
    body = marshal.dumps(value)  # type: ignore[arg-type]
    return len(body).to_bytes(HEADER_BYTES) + body


def _values(requests: BufferedReader) -> Iterator[object]:
    while header := requests.read(HEADER_BYTES):
        yield marshal.loads(requests.read(int.from_bytes(header)))


def main() -> None:
    with open(0, "rb") as requests, open(sys.argv[-1], "wb") as answers:
        values: Iterator = _values(requests)  # type: ignore[type-arg]
        for operation, pattern, flags, *arguments in values:
            if isinstance(subject := next(values), str):
                subject = "".join([subject, *iter(values.__next__, None)])
            answer = OPERATIONS[operation](re.compile(pattern, flags), subject, *arguments)
            answers.write(frame(answer))
            answers.flush()
            del subject, answer  # They may be huge, and the next request far off.

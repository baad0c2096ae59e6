"""The pattern that a text would match, with as much of the old one as still holds."""

from collections import deque
from collections.abc import Iterator

from ..alignment import Step
from ._meeting import Meeting
from ._salvage import salvaged
from ._source import Lines
from ._spelling import Speller


def literally(text: str, speller: Speller) -> str:
    lines = Lines.of(text)
    return str(lines._replace(texts=[speller.write([line]) for line in lines.texts]))


def rewritten(meeting: Meeting, speller: Speller, *, keeps_unseen: bool) -> str:
    """`keeps_unseen` is for the lines of the pattern that its filters leave out."""
    source, origins = meeting.source, {row.origin for row in meeting.wanted if row.text is not None}
    unseen: deque[int] = deque()
    if keeps_unseen and None not in origins:
        origins.update(row.origin for row in meeting.wanted)
        unseen.extend(index for index in range(len(source.lines)) if index not in origins)
    entries: list[int | str] = []
    for step in meeting.steps:
        origin = None if step.item is None else meeting.wanted[step.item].origin
        while unseen and origin is not None and unseen[0] < origin:
            entries.append(unseen.popleft())
        entries += _entries(step, origin, meeting, speller)
    ends_in_a_gap = bool(entries) and source.is_gap(entries[-1])
    texts = list(source.written([*entries, *unseen]))
    return str(Lines(texts, meeting.is_ended or ends_in_a_gap))


def _entries(
    step: Step, origin: int | None, meeting: Meeting, speller: Speller
) -> Iterator[int | str]:
    if not step.holds:
        parts = [] if origin is None else meeting.source.parts(origin)
        yield from (speller.write(salvaged(parts, meeting.unfiltered(at))) for at in step.lines)
    elif origin is not None:
        yield origin
    elif step.item is not None and (line := meeting.wanted[step.item].text) is not None:
        yield meeting.source.spelled(line)

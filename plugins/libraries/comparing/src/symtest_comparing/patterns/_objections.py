"""Where the filters, and not the text, are why a pattern fails, an update would only spoil it."""

from ._meeting import Meeting
from ._sieve import Sieve


def objection(meeting: Meeting, sieve: Sieve) -> str:
    """A clause that says why not to update; empty if there is no reason."""
    if not sieve.stages or meeting.holds:
        return ""
    if (line := _parted_from_its_match(meeting, sieve)) is not None:
        return (
            f"the filters treat its line {line!r} and the text that it matches differently;"
            " they see `[..]` and not what it stands for, so change the filters or that line"
        )
    if meeting.wanted and not meeting.seen and any(map(str.strip, meeting.raw.texts)):
        return "the filters leave nothing of the text, so it would check nothing"
    return ""


def _parted_from_its_match(meeting: Meeting, sieve: Sieve) -> str | None:
    """A line with a wildcard, if the filters keep only one of it and the line that it matches."""
    source = meeting.source
    wanted, seen = ({row.origin for row in rows} for rows in (meeting.wanted, meeting.seen))
    if source.is_plain or None in seen:
        return None
    failing = [step for step in meeting.steps if not step.holds]
    unmet = {meeting.wanted[step.item].origin for step in failing if step.item is not None}
    unexpected = {meeting.seen[at].origin for step in failing for at in step.lines}
    unfiltered = Meeting(source, str(meeting.raw), sieve._replace(stages=()))
    for step in unfiltered.steps:
        if step.item is None or not step.holds:
            continue
        text, origin = unfiltered.wanted[step.item]
        if text is None or source.wildcard not in text:
            continue
        match = unfiltered.seen[step.lines[0]].origin
        if (origin in unmet and match not in seen) or (
            match in unexpected and origin not in wanted
        ):
            return source.spelled(text)
    return None

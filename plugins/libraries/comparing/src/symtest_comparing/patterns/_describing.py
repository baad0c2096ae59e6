"""A failure as a diff, in which what still matches is context."""

import itertools

from symtest import Comparison

from ..diff import Edit, Held, describe
from ._meeting import Meeting
from ._spelling import Speller


def differences(meeting: Meeting, speller: Speller, names: tuple[str, str]) -> Comparison:
    old = [f"{meeting.source.spelled(row.text)}\n" for row in meeting.wanted]
    new: list[str] = []
    edits: list[Edit] = []
    steps, done = list(meeting.steps), 0
    if meeting.ends_differ:
        steps[-1] = steps[-1]._replace(holds=False)
    for holds, run in itertools.groupby(steps, lambda step: step.holds):
        start = done, len(new)
        for step in run:
            if not holds:
                new += (f"{speller.write([meeting.lines[at]])}\n" for at in step.lines)
            elif step.item == done:  # A gap may come in two steps.
                new.append(old[done])
            done = done if step.item is None else step.item + 1
        if not holds:
            edits.append(Edit(range(start[0], done), range(start[1], len(new))))
    if meeting.ends_differ and (unended := old if meeting.is_ended else new):
        unended[-1] = unended[-1].removesuffix("\n")
    return describe(edits, *Held.pair(old, new), 1, names, True)

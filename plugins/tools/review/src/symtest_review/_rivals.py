"""Changes that are accepted together must agree on each embedded file."""

import os
from collections.abc import Hashable, Sequence

from symtest import Case, Proposal
from symtest_baselines import digest, disagreement

from ._changes import Change


def with_rivals_refused(changes: Sequence[Change]) -> list[Change]:
    """Otherwise the first by name would win."""
    wanted: dict[Hashable, dict[str | None, Case]] = {}
    for change in changes:
        for place, content, _ in _wishes(change):
            wanted.setdefault(place, {}).setdefault(content, change.result.case)

    def judged(change: Change) -> Change:
        for place, content, proposal in _wishes(change):
            for other, case in wanted[place].items():
                if other != content:
                    why = disagreement(case, proposal.label, passes=False)
                    return change._replace(objection=change.objection or why)
        return change

    return list(map(judged, changes))


def _wishes(change: Change) -> list[tuple[Hashable, str | None, Proposal]]:
    return [
        ((os.path.realpath(path), span, each.digest), digest(each.content), each)
        for each in change.result.proposals
        for path, span in [each.baseline]
        if span and each.content
    ]

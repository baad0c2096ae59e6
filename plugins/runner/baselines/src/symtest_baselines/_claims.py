"""What the tests of one run want in each baseline that is part of a spec.

Each test sees such a baseline as it was loaded, whatever has been updated since. So tests agree if
they propose the same content, and one that matches the old content disagrees with any proposal.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from symtest import Baseline, Result

from ._proposing import digest


class Claim(NamedTuple):
    result: Result
    content: str | None
    """The digest of what it proposes; None if it matched."""
    label: str = ""


class Dispute(NamedTuple):
    baseline: Baseline
    claim: Claim
    opinions: Mapping[str | None, Sequence[Claim]]
    """All claims so far, this one too, by their content."""

    @property
    def opponent(self) -> Claim:
        """One that matched, if any other did."""
        if self.claim.content and None in self.opinions:
            return self.opinions[None][0]
        return next(each[0] for key, each in self.opinions.items() if key != self.claim.content)


class Claims:
    def __init__(self) -> None:
        self._made: dict[Baseline, dict[str | None, list[Claim]]] = {}

    def add(self, result: Result) -> list[Dispute]:
        disputes = []
        for baseline, claim in dict(_claims(result)).items():
            opinions = self._made.setdefault(baseline, {})
            opinions.setdefault(claim.content, []).append(claim)
            if len(opinions) > 1:
                disputes.append(Dispute(baseline, claim, opinions))
        return disputes


def _claims(result: Result) -> Iterator[tuple[Baseline, Claim]]:
    """Proposals come last, since in an update a test's later checks match what it has proposed."""
    real_path = cache(os.path.realpath)  # A transcript has hundreds of baselines in one file.
    for outcome in (each for step in result.steps for each in step.outcomes if not each.failure):
        for baseline in outcome.call.baselines:
            if baseline.span:
                yield Baseline(real_path(baseline.path), baseline.span), Claim(result, None)
    if result.case.expected_failure is None:
        for each in (proposal for failure in result.failures for proposal in failure.proposals):
            if each.baseline.span and each.content:
                yield resolved(each.baseline), Claim(result, digest(each.content), each.label)


def resolved(baseline: Baseline) -> Baseline:
    return baseline._replace(path=os.path.realpath(baseline.path))

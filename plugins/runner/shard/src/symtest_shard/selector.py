"""`--shard K/N`."""

from __future__ import annotations

import hashlib
import heapq
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping, Sequence

from symtest import Case, Selector, Session, Suite
from symtest_flags import Facts, Flags, ShardPlan, assigned
from symtest_run import dependencies, key_parts
from symtest_state.history import mean_seconds


def _fraction(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,5})\s*/\s*([0-9]{1,5})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ArgumentTypeError(f"{text!r} is not K/N with K from 1 to N")
    return int(match[1]), int(match[2])


class Shard(Selector):
    order = 100

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--shard", type=_fraction, metavar="K/N", help="only the Kth of N parts"
        )

    def select(self, cases: Sequence[Case], suite: Suite) -> Sequence[Case]:
        session = suite.session
        if not cases or not session.option("shard"):
            return cases
        index, count = session.options.shard
        keys = [key_parts(session.key(case)) for case in cases]
        times = dict(zip(keys, map(mean_seconds(session), cases), strict=True))
        shards = split(cases, keys, count, times)
        plan = repr(sorted(zip(keys, shards, strict=True))).encode()
        # A shard that is held to stored baselines answers another question than one that is not.
        # The values are left out, since a path may differ from one machine to the next.
        if replaced := assigned(Flags.of(session).against_variables):
            plan += repr(sorted(replaced)).encode()
        # `symtest merge` checks that all shards made the same split.
        Facts.of(session).shard = ShardPlan(index, count, hashlib.sha256(plan).hexdigest())
        return [case for case, shard in zip(cases, shards, strict=True) if shard == index]

    def describe(self, session: Session) -> str:
        return "--shard {}/{}".format(*session.options.shard) if session.option("shard") else ""


def split(
    cases: Sequence[Case],
    keys: Sequence[tuple[str, str]],
    count: int,
    times: Mapping[tuple[str, str], float | None],
) -> list[int]:
    """Each case's shard. The longest chain goes first, always to the shard with the least work."""
    known = [times.get(key) or case.needs.seconds for case, key in zip(cases, keys, strict=True)]
    measured = sorted(each for each in known if each is not None)
    usual = measured[len(measured) // 2] if measured else 1
    # Whole microseconds, so that no order of adding can round differently.
    weights = [max(round(1e6 * (usual if each is None else each)), 1) for each in known]
    chains = sorted(
        _chains(cases),
        key=lambda chain: (-sum(weights[n] for n in chain), min(keys[n] for n in chain)),
    )
    shards, loads = [0] * len(cases), [(0, number) for number in range(1, count + 1)]
    for chain in chains:
        load, number = loads[0]
        heapq.heapreplace(loads, (load + sum(weights[n] for n in chain), number))
        for member in chain:
            shards[member] = number
    return shards


def _chains(cases: Sequence[Case]) -> list[list[int]]:
    chain_of = [[index] for index in range(len(cases))]
    for index, needed in dependencies(cases).items():
        for other in needed:
            small, large = sorted((chain_of[index], chain_of[other]), key=len)
            if small is not large:
                large += small
                for member in small:
                    chain_of[member] = large
    return list({id(chain): chain for chain in chain_of}.values())

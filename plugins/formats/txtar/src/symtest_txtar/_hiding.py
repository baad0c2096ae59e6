"""Which embedded files a strict script keeps from its program."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from symtest import Action, Call
from symtest_steps import Check, File

from ._draft import Draft
from .words import normal_path


class Uses(NamedTuple):
    """The paths that one variant's checks expect, and the text of all else that it says."""

    as_baselines: frozenset[str]
    otherwise: frozenset[str]

    @classmethod
    def of(cls, draft: Draft) -> "Uses":
        expected = set(draft.spare_baselines)
        texts: list[str] = []
        for call in draft.calls():
            if (check := _check_in(call, draft)) is None:
                texts.append("" if call.action == "steps.absent" else call.text)
                texts += _files_in(call.request)
                continue
            if isinstance(check.expected, File) and draft.is_constant(check.expected.name):
                expected.add(normal_path(draft.sample(check.expected.name)))
            if isinstance(check.subject, File):
                texts.append(check.subject.name)
            texts += map(str, check.options.values())
        return cls(frozenset(expected), frozenset(map(draft.as_far_as_known, texts)))


def only_baselines(files: Collection[str], uses: Collection[Uses]) -> frozenset[str]:
    """With their folders. For all variants at once, since none needs the baseline of another."""
    known = {each for name in files for each in _upwards(name)}
    others = _mentioned(known, "\n".join({text for each in uses for text in each.otherwise}))
    around_others = {each for name in others for each in _upwards(name)}
    baselines = {name for each in uses for name in each.as_baselines} - around_others
    return frozenset(
        name
        for name in known
        if not baselines.isdisjoint(above := _upwards(name)) and others.isdisjoint(above)
    )


def _upwards(name: str) -> list[str]:
    return [name, *map(str, PurePosixPath(name).parents[:-1])]


def _check_in(call: Call, draft: Draft) -> Check | None:
    """None for another package's action, which would look in the working folder."""
    if isinstance(call.request, Check):
        return call.request
    if call.action != "compare":
        return None
    from symtest_steps.compare import Compare, as_check

    is_ours = isinstance(draft.suite.session.plugins.get(Action, call.action), Compare)
    return as_check(call) if is_ours else None


def _files_in(request: object) -> list[str]:
    """Those that a line under the call gave it, as its input or its body."""
    fields = request if isinstance(request, tuple) else ()
    return [field.name for field in fields if isinstance(field, File)]


def _mentioned(names: Collection[str], text: str) -> set[str]:
    """As a word of its own, or at the end of a path such as `./NAME` or `${work}/NAME`."""
    words = {word.rstrip("/") for word in re.findall(r"[\w./+-]+", text)}
    paths = {re.sub(r"^(\.{0,2}/)+", "", word) for word in words}
    odd = (name for name in names if not re.fullmatch(r"[\w./+-]+", name))
    return paths.intersection(names) | {name for name in odd if name in text}
